import type { Report } from '../api';
import { withWeights } from '../perception/weights';
import type { NetworkJob, ScalingJob } from './network/run';

export { liftModels as fromColmap } from './colmap-views';
export { liftDepth as fromDepth } from './depth-files';
export { showsOnePicture as isStill } from './still';

/** Loads onnxruntime only when it is needed. */
export const fromNetworks = async (input: NetworkJob, report: Report) =>
  withWeights((await import('./network/run')).runNetworks)(input, report);

export const scalesOf = async (input: ScalingJob, report: Report) =>
  withWeights((await import('./network/run')).runScaling)(input, report);
