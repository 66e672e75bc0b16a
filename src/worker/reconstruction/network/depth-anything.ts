// Before and after Depth Anything 3, which gives cameras and depth for a few pictures at once, with no scale.
import type { InferenceSession } from 'onnxruntime-node';
import { quantile } from 'simple-statistics';
import type { DepthMap, Size } from '../../../geometry/depth';
import type { Extrinsics, Intrinsics } from '../../../geometry/space';
import type { Image } from '../../perception/images';
import { floats } from '../../perception/onnx/sessions';
import { PATCH, planesOf } from './pictures';

export type Network = Pick<InferenceSession, 'run'>;

export interface Prediction {
  depth: DepthMap;
  extrinsics: Extrinsics;
  intrinsics: Intrinsics;
}

const MOST_BYTES = 1.5e9;
const HEADS = 6;
const MOST_AT_ONCE = 12;

/** Attention spans every token of every picture, in one tensor of floats for all heads. */
export function mostAtOnce({ width, height }: Size) {
  const tokens = (width / PATCH) * (height / PATCH) + 1;
  return Math.min(Math.floor(Math.sqrt(MOST_BYTES / HEADS / 4) / tokens), MOST_AT_ONCE);
}

const [MEAN, DEVIATION] = [
  [0.485, 0.456, 0.406],
  [0.229, 0.224, 0.225],
];

/** The authors' threshold, kept so that it drops between a tenth and four tenths of the pixels. */
function leastConfidence(confidence: Float32Array) {
  const some = Array.from({ length: Math.ceil(confidence.length / 31) }, (_, i) => confidence[31 * i] || 0);
  return Math.min(Math.max(1.05, quantile(some, 0.1)), quantile(some, 0.4));
}

/** For each picture. Undefined where the network's camera is not finite. */
export async function predictWindow(network: Network, pictures: Image[]): Promise<(Prediction | undefined)[]> {
  const outputs = await network.run({ pixel_values: planesOf(pictures, [1, pictures.length], MEAN, DEVIATION) });
  const [depths, confidence] = [floats(outputs.predicted_depth), floats(outputs.confidence)];
  const least = leastConfidence(confidence);
  return pictures.map(({ width, height }, index) => {
    const rows = (name: string, columns: number) =>
      [0, 1, 2].map((row) => [
        ...floats(outputs[name]).subarray((3 * index + row) * columns, (3 * index + row + 1) * columns),
      ]);
    const [extrinsics, intrinsics] = [rows('extrinsics', 4) as Extrinsics, rows('intrinsics', 3) as Intrinsics];
    if (![...extrinsics, ...intrinsics].flat().every(Number.isFinite)) return undefined;
    const start = index * width * height;
    const values = depths.slice(start, start + width * height);
    for (let i = 0; i < values.length; i++) if (!((confidence[start + i] ?? 0) >= least)) values[i] = 0;
    return { depth: { width, height, values }, extrinsics, intrinsics };
  });
}
