import type { OperationSettings } from '../operation';
import { classifyDir, computeRelDir } from './directions';
import { computeClosestPointDistance, computeDistance } from './distances';
import { localizeObjects } from './localize';
import { associateInstance, clusterDetections, objectExtent } from './objects';
import { observerPose, projectToBev, projectToObserver } from './observer';
import { cameraTrajectory, floorArea } from './room';

const IN_THE_PAPER = [
  localizeObjects,
  computeDistance,
  computeClosestPointDistance,
  projectToBev,
  observerPose,
  projectToObserver,
  computeRelDir,
  classifyDir,
  clusterDetections,
  associateInstance,
];
const PAPER = IN_THE_PAPER.map((make) => make(true));
const FULL = [...IN_THE_PAPER, objectExtent, floorArea, cameraTrajectory].map((make) => make(false));

export const spatialOperations = (preset: OperationSettings['preset']) => (preset === 'paper' ? PAPER : FULL);
