// Poses made with three.js, which shares no code with src/geometry.
import fc from 'fast-check';
import { Euler, MathUtils, Matrix4 } from 'three';
import { expect } from 'vitest';

const fromMatrix = ({ elements: e }) => ({
  right: e.slice(0, 3),
  down: e.slice(4, 7),
  forward: e.slice(8, 11),
  origin: e.slice(12, 15),
});

export function poseOf({ pan = 0, tilt = 0, roll = 0, origin = [0, 0, 0] }) {
  const turn = new Euler(...[tilt, pan, roll].map(MathUtils.degToRad), 'YXZ');
  return fromMatrix(new Matrix4().makeRotationFromEuler(turn).setPosition(...origin));
}

/** World to camera, 3x4. */
export function cameraOf({ right, down, forward, origin }) {
  const { elements } = new Matrix4().fromArray([...right, 0, ...down, 0, ...forward, 0, ...origin, 1]).invert();
  return [0, 1, 2].map((row) => [0, 4, 8, 12].map((column) => elements[column + row]));
}

const coordinate = fc.integer({ min: -500, max: 500 }).map((number) => number / 50);
const angle = fc.integer({ min: -180, max: 180 });
export const anyPoint = fc.tuple(coordinate, coordinate, coordinate);
export const anyPose = fc.record({ pan: angle, tilt: angle, roll: angle, origin: anyPoint }).map(poseOf);

/** Matches a value whose numbers agree to so many decimals. */
export function near(value, decimals = 6) {
  if (typeof value === 'number') return expect.closeTo(value, decimals);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => near(item, decimals));
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, near(item, decimals)]));
}
