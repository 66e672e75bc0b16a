import type { Report } from '../../api';
import { chooseDevice, type DeviceChoice } from '../../perception/onnx/devices';
import { openPublished } from '../../perception/onnx/sessions';
import type { Checkpoint } from '../../perception/weights';
import type { StoredFrame } from '../views';
import { scalesOfFrames, type Sounding } from './scale';
import { surveyWith } from './survey';

export interface NetworkJob {
  frames: StoredFrame[];
  cameras: Checkpoint;
  scaling: Checkpoint;
  modelFolder: string | undefined;
  device: DeviceChoice;
}

export async function runNetworks({ frames, cameras, scaling, modelFolder, device }: NetworkJob, report: Report) {
  const chosen = await chooseDevice(device);
  const open = (checkpoint: Checkpoint) => openPublished({ checkpoint, modelFolder }, chosen, report);
  return surveyWith(await open(cameras), await open(scaling), frames, report);
}

export type ScalingJob = Omit<NetworkJob, 'frames' | 'cameras'> & { soundings: Sounding[] };

export async function runScaling({ soundings, scaling, modelFolder, device }: ScalingJob, report: Report) {
  const network = await openPublished({ checkpoint: scaling, modelFolder }, await chooseDevice(device), report);
  return scalesOfFrames(network, soundings, report);
}
