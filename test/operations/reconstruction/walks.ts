// RGB-D walks as ground truth. No vitest here, since the bench uses them too.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Matrix4, Vector3 } from 'three';
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { cameraCenter } from '../../../src/geometry/cameras';
import { nearestRotation } from '../../../src/geometry/similarity';
import { angleBetween, distance } from '../../../src/geometry/vectors';
import { ROOT } from '../../support/paths';

export const ROOM = join(ROOT, 'media/sample/room');

export const readRows = (file) =>
  readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number));

/** Camera to world, in a world whose y is up. */
export const posesOf = (folder) => readRows(join(folder, 'poses.txt')).map((row) => new Matrix4(...row));
export const namesIn = (folder) => readdirSync(folder).sort();

/** Rows of the world-to-camera matrix. */
export function extrinsicsOf(pose) {
  const numbers = pose.clone().invert().transpose().toArray();
  return [0, 4, 8].map((start) => numbers.slice(start, start + 4));
}

export function randomNumbers(seed) {
  const generator = xoroshiro128plus(seed);
  generator.jump();
  const uniform = () => uniformFloat64(generator);
  const normal = () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform());
  const vector = () => [normal(), normal(), normal()];
  return { uniform, normal, vector, rotation: () => nearestRotation([vector(), vector(), vector()]) };
}

/** A record's errors, in its own world of the first placed camera and with no fit: degrees, and metres at worst. */
export function errorsOf({ camera_extrinsics: cameras, gravity }, poses) {
  const intoFirst = poses[cameras.findIndex(Boolean)].clone().invert();
  const placed = cameras.flatMap((camera, i) => (camera ? { camera, pose: intoFirst.clone().multiply(poses[i]) } : []));
  const forward = (pose) => new Vector3(0, 0, 1).transformDirection(pose).toArray();
  const center = (pose) => new Vector3().setFromMatrixPosition(pose).toArray();
  const length = (points) => points.slice(1).reduce((sum, point, i) => sum + distance(point, points[i]), 0);
  return {
    placed: placed.length,
    gravity: gravity && angleBetween(gravity, new Vector3(0, -1, 0).transformDirection(intoFirst).toArray()),
    turn: Math.max(...placed.map(({ camera, pose }) => angleBetween(camera[2].slice(0, 3), forward(pose)))),
    path: Math.max(...placed.map(({ camera, pose }) => distance(cameraCenter(camera), center(pose)))),
    scale: length(placed.map(({ camera }) => cameraCenter(camera))) / length(placed.map(({ pose }) => center(pose))),
  };
}
