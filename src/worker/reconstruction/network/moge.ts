// Before and after MoGe-2, which gives one picture's points in metres, but for a shift along the camera's axis.
import { Tensor } from 'onnxruntime-node';
import { gridOver, type DepthMap } from '../../../geometry/depth';
import type { Image } from '../../perception/images';
import { floats } from '../../perception/onnx/sessions';
import type { Network } from './depth-anything';
import { planesOf } from './pictures';

const TOKENS = 1800;

/** A point, and its pixel from the middle of the picture. */
type Sample = Record<'x' | 'y' | 'z' | 'u' | 'v', number>;

/** The shift with which the points, at the best focal length, project nearest to their own pixels. */
function bestShift(samples: Sample[]) {
  const explained = (shift: number) => {
    let [along, square] = [0, 0];
    for (const { x, y, z, u, v } of samples) {
      along += (x * u + y * v) / (z + shift);
      square += (x * x + y * y) / (z + shift) ** 2;
    }
    return along ** 2 / square;
  };
  // A few stray points may end behind the camera, so the search is over the depth of a near one, by ratios.
  const depths = samples.map(({ z }) => z).sort((a, b) => a - b);
  const [near = 0, far = 0] = [0.01, 0.9].map((share) => depths[Math.floor(share * depths.length)]);
  let [best, step] = [Math.max(Math.abs(near), far - near), 2];
  for (let round = 0; round < 8; round++, step **= 1 / 4) {
    const tries = [0, -1, 1, -2, 2, -3, 3, -4, 4].map((power) => best * step ** power);
    const scores = tries.map((depth) => explained(depth - near) || 0);
    best = tries[scores.indexOf(Math.max(...scores))] ?? best;
  }
  return best - near;
}

/** In metres. */
export async function metricDepth(network: Network, picture: Image): Promise<DepthMap> {
  const { width, height } = picture;
  const outputs = await network.run({ image: planesOf([picture], [1]), num_tokens: new Tensor('int64', [TOKENS], []) });
  const [points, mask] = [floats(outputs.points), floats(outputs.mask)];
  // Its documents and its published file name this output differently.
  const [scale = NaN] = floats(outputs.metric_scale ?? outputs.scale);
  const isSeen = (at: number) => (mask[at] ?? 0) > 0.5;
  const samples = gridOver(picture).flatMap(([column, row]) => {
    const at = row * width + column;
    const [x = NaN, y = NaN, z = NaN] = points.subarray(3 * at, 3 * at + 3);
    const [u, v] = [column - (width - 1) / 2, row - (height - 1) / 2];
    return isSeen(at) && Number.isFinite(x + y + z) ? { x, y, z, u, v } : [];
  });
  const shift = samples.length > 1 ? bestShift(samples) : NaN;
  return {
    width,
    height,
    values: mask.map((_, at) => (isSeen(at) ? ((points[3 * at + 2] ?? NaN) + shift) * scale : 0)),
  };
}
