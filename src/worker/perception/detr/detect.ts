import type { Report } from '../../api';
import { corners } from '../boxes';
import { decodeAhead } from '../images';
import { chooseDevice, type DeviceChoice } from '../onnx/devices';
import { floats, isBuilt, openSession } from '../onnx/sessions';
import type { WeightSource } from '../weights';
import { networkInputs } from './inputs';
import { RECIPES } from './network';

export interface Network extends WeightSource {
  device: DeviceChoice;
  precision: keyof typeof RECIPES;
}

export interface DetrJob extends Network {
  images: string[];
}

const LABELS = 92;
const NO_OBJECT = LABELS - 1;
const LOWEST_SCORE = 0.02;

/** A query's second guess counts too, so that a low threshold finds the television that it took for a laptop. */
function scoredBoxes(scores: Float32Array, boxes: Float32Array) {
  const found = [];
  for (const [index, score] of scores.entries()) {
    const label = index % LABELS;
    if (score >= LOWEST_SCORE && label !== NO_OBJECT) {
      found.push({ label, score, box: corners(boxes, Math.floor(index / LABELS)) });
    }
  }
  return found;
}

async function choose(network: Network) {
  const device = await chooseDevice(network.device);
  return { device, recipe: RECIPES[device === 'cpu' ? network.precision : 'fp32'] };
}

/** Loads the network if that needs no download, and says whether it did. */
export async function loadBuiltDetr(network: Network, report: Report) {
  const { device, recipe } = await choose(network);
  if (!isBuilt(network, recipe)) return false;
  await openSession(network, recipe, device, report);
  return true;
}

/** Reports each image's boxes, of every class, as a partial result. */
export async function runDetr(job: DetrJob, report: Report) {
  const { device, recipe } = await choose(job);
  const session = await openSession(job, recipe, device, report);
  for await (const [image, pixels] of decodeAhead(job.images)) {
    const { scores, boxes } = await session.run(networkInputs(pixels));
    report({ message: 'Detecting', partial: { image, device, boxes: scoredBoxes(floats(scores), floats(boxes)) } });
  }
}
