// A made-up scene as COLMAP would write it, seen by the sample's cameras.
import { join } from 'node:path';
import { Matrix4, Quaternion, Vector3 } from 'three';
import { write } from './support';
import { randomNumbers } from './walks';

/** `cameras` are `{name, pose}`. The model's world is the true one under `world`, which may scale it. */
export function modelOf(cameras, world = new Matrix4()) {
  const random = randomNumbers(7);
  const points = Array.from({ length: 1500 }, () => new Vector3(...random.vector()).setLength(3 + random.uniform()));
  const images = cameras.map(({ name, pose }, index) => {
    const features = points.flatMap((point, id) => {
      const { x, y, z } = point.clone().applyMatrix4(pose.clone().invert());
      const pixel = [(500 * x) / z + 320, (500 * y) / z + 240];
      return z > 0 && pixel[0] > 0 && pixel[0] < 640 && pixel[1] > 0 && pixel[1] < 480 ? [[...pixel, id + 1]] : [];
    });
    const [center, turn] = [new Vector3(), new Quaternion()];
    world.clone().multiply(pose).decompose(center, turn, new Vector3());
    const { x, y, z, w } = turn.invert();
    const numbers = [w, x, y, z, ...center.applyQuaternion(turn).negate()];
    return { id: index + 1, numbers, name, features: [[5, 5, -1], ...features] };
  });
  return { images, points: points.map((point) => point.clone().applyMatrix4(world).toArray()) };
}

export function writeText(folder, { images, points }) {
  write(join(folder, 'cameras.txt'), '# Camera list\n1 SIMPLE_RADIAL 640 480 500 320 240 0\n');
  const lines = images.flatMap(({ id, numbers, name, features }) => [[id, ...numbers, 1, name], features.flat()]);
  write(join(folder, 'images.txt'), [['# Image list'], ...lines]);
  write(
    join(folder, 'points3D.txt'),
    points.map((point, i) => [i + 1, ...point, 9, 9, 9, 0.5, 1, 0, 2, 0]),
  );
}

const [int, long, real] = [Int32Array, BigInt64Array, Float64Array].map(
  (Type) =>
    (...values) =>
      Buffer.from(Type.from(Type === BigInt64Array ? values.map(BigInt) : values).buffer),
);

export function writeBinary(folder, { images, points }) {
  const file = (name, entries) => write(join(folder, name), Buffer.concat([long(entries.length), ...entries.flat()]));
  file('cameras.bin', [[int(1, 1), long(640, 480), real(500, 500, 320, 240)]]);
  file(
    'images.bin',
    images.map(({ id, numbers, name, features }) => [
      ...[int(id), real(...numbers), int(1), Buffer.from(`${name}\0`), long(features.length)],
      ...features.flatMap(([x, y, point]) => [real(x, y), long(point)]),
    ]),
  );
  file(
    'points3D.bin',
    points.map((point, i) => [long(i + 1), real(...point), Buffer.alloc(3), real(0.5), long(1), int(1, 0)]),
  );
}
