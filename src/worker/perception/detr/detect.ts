import type { Report } from '../../api';
import { corners } from '../boxes';
import { decodeAhead } from '../images';
import { chooseDevice, type DeviceChoice } from '../onnx/devices';
import { floats, openSession } from '../onnx/sessions';
import type { WeightSource } from '../weights';
import { networkInputs } from './inputs';
import { RECIPES } from './network';

export interface DetrJob extends WeightSource {
  images: string[];
  device: DeviceChoice;
  precision: keyof typeof RECIPES;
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

/** Reports each image's boxes, of every class, as a partial result. */
export async function runDetr(job: DetrJob, report: Report) {
  const device = await chooseDevice(job.device);
  const session = await openSession(job, RECIPES[device === 'cpu' ? job.precision : 'fp32'], device, report);
  for await (const [image, pixels] of decodeAhead(job.images)) {
    const { scores, boxes } = await session.run(networkInputs(pixels));
    report({ message: 'Detecting', partial: { image, device, boxes: scoredBoxes(floats(scores), floats(boxes)) } });
  }
}
