// Stands in for the two networks, at their tensors: it gives a walk's sensor depth and poses, with noise, and each
// window in a world of its own. Everything before and after them is the real code.
import { join } from 'node:path';
import sharp from 'sharp';
import { resizedIntrinsics } from '../../../src/geometry/depth';
import { carryCamera } from '../../../src/geometry/similarity';
import { digestOfBytes } from '../../../src/graph/digest';
import { settle } from '../../../src/operations/reconstruction/world';
import { commonSize, pictureOf, planesOf } from '../../../src/worker/reconstruction/network/pictures';
import { surveyWith } from '../../../src/worker/reconstruction/network/survey';
import { extrinsicsOf, namesIn, posesOf, randomNumbers, readRows } from '../../operations/reconstruction/walks';

const NOISE = 0.05;

export async function walkFor(folder, indexes = [...posesOf(folder).keys()]) {
  const file = (kind, index) => join(folder, kind, namesIn(join(folder, kind))[index]);
  const { width, height } = await sharp(file('images', 0)).metadata();
  const frames = indexes.map((index, i) => ({ id: i + 1, width, height, file: file('images', index) }));
  const size = commonSize(frames);
  const poses = indexes.map((index) => posesOf(folder)[index]);
  const shots = [];
  for (const [i, index] of indexes.entries()) {
    const depth = sharp(file('depth', index))
      .resize({ ...size, fit: 'fill', kernel: 'nearest' })
      .toColourspace('grey16');
    const steps = new Uint16Array(new Uint8Array(await depth.raw({ depth: 'ushort' }).toBuffer()).buffer);
    const red = planesOf([await pictureOf(frames[i], size)], [1]).data.subarray(0, steps.length);
    shots.push({ pose: poses[i], steps, key: keyOf(red) });
  }
  const intrinsics = resizedIntrinsics(readRows(join(folder, 'K.txt')), frames[0], size);
  return { frames, poses, size, shots, intrinsics };
}

/** Tells pictures apart by where their red rises, which no normalisation changes. */
const keyOf = (red) => digestOfBytes(Uint8Array.from({ length: 2000 }, (_, i) => red[41 * i + 1] > red[41 * i]));

/** `spoil(window, outputs)` may change what the first network gives. */
export async function reconstructAround({ frames, size, shots, intrinsics }, seed, store, spoil) {
  const random = randomNumbers(seed);
  const area = size.width * size.height;
  const noise = Float32Array.from({ length: 65_521 }, () => 1 + NOISE * random.normal());
  function noisy({ steps }, factor) {
    const start = Math.floor(random.uniform() * noise.length);
    const depth = new Float32Array(area);
    for (let i = 0; i < area; i++) depth[i] = (steps[i] / 1000) * factor * noise[(start + i) % noise.length];
    return depth;
  }
  const shotAt = (data, index) => {
    const key = keyOf(data.subarray(3 * area * index));
    return shots.find((shot) => shot.key === key);
  };
  const tensors = (outputs) => Object.fromEntries(Object.entries(outputs).map(([name, data]) => [name, { data }]));
  const windows = [];

  const cameras = {
    run({ pixel_values: { data, dims } }) {
      const seen = Array.from({ length: dims[1] }, (_, index) => shotAt(data, index));
      const world = { rotation: random.rotation(), scale: 2 ** random.normal(), shift: random.vector() };
      const predicted_depth = new Float32Array(seen.length * area);
      seen.forEach((shot, i) => predicted_depth.set(noisy(shot, world.scale), i * area));
      const outputs = {
        predicted_depth,
        confidence: new Float32Array(predicted_depth.length).fill(3),
        extrinsics: Float32Array.from(seen.flatMap(({ pose }) => carryCamera(world, extrinsicsOf(pose)).flat())),
        intrinsics: Float32Array.from(seen.flatMap(() => intrinsics.flat())),
      };
      spoil?.(windows.length, outputs, random);
      windows.push(dims);
      return tensors(outputs);
    },
  };
  const scaling = {
    run({ image }) {
      const [scale, shift] = [2 ** random.normal(), 0.2 * random.uniform()];
      const depth = noisy(shotAt(image.data, 0), 1 / scale);
      const [[fx], [, fy]] = intrinsics;
      const points = new Float32Array(3 * area);
      depth.forEach((z, i) => {
        const [u, v] = [(i % size.width) - (size.width - 1) / 2, Math.floor(i / size.width) - (size.height - 1) / 2];
        points.set([(u / fx) * z, (v / fy) * z, z - shift / scale], 3 * i);
      });
      return tensors({ points, mask: depth.map(Math.sign), scale: Float32Array.of(scale) });
    },
  };
  const survey = await surveyWith(cameras, scaling, frames, () => {});
  return { record: await settle(survey, 'network', null, { frames, store }), windows };
}
