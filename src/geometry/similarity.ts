// A turn, a change of scale and a shift: all by which two reconstructions of one scene can differ.
import { determinant, Matrix, SingularValueDecomposition } from 'ml-matrix';
import { median } from 'simple-statistics';
import { cameraAt, cameraAxes, cameraCenter, toCamera } from './cameras';
import type { Extrinsics, Vec3 } from './space';
import { alongAxes, distance, dot, moved, pointAt, scale, subtract, WORLD_AXES, type Axes } from './vectors';

export interface Similarity {
  rotation: Axes;
  scale: number;
  shift: Vec3;
}

export const IDENTITY: Similarity = { rotation: WORLD_AXES, scale: 1, shift: [0, 0, 0] };

export const carryPoint = ({ rotation, scale, shift }: Similarity, point: Vec3) =>
  moved(shift, alongAxes(rotation, point), scale);

export function carryPoints(by: Similarity, positions: Float32Array) {
  const carried = new Float32Array(positions.length);
  for (let i = 0; 3 * i < positions.length; i++) carried.set(carryPoint(by, pointAt(positions, i)), 3 * i);
  return carried;
}

export function carryCamera(by: Similarity, camera: Extrinsics) {
  const axes = cameraAxes(camera).map((axis) => alongAxes(by.rotation, axis)) as Axes;
  return cameraAt(carryPoint(by, cameraCenter(camera)), axes);
}

/** Makes this camera the origin, and multiplies lengths by `factor`. */
export const intoCamera = (camera: Extrinsics, factor: number): Similarity => ({
  rotation: cameraAxes(camera),
  scale: factor,
  shift: scale(toCamera(camera, [0, 0, 0]), factor),
});

/** One point, in two reconstructions. */
export interface Match {
  from: Vec3;
  to: Vec3;
  weight: number;
}

/** The rotation nearest to a 3x3 matrix. */
export function nearestRotation(rows: number[][]) {
  const { leftSingularVectors: left, rightSingularVectors: right } = new SingularValueDecomposition(rows);
  const unmirrored = Matrix.diag([1, 1, Math.sign(determinant(left) * determinant(right))]);
  return left.mmul(unmirrored).mmul(right.transpose()).to2DArray() as Axes;
}

/** Within what a few printed digits lose. */
export const isRotation = (axes: Axes) =>
  nearestRotation(axes).every((axis, i) => distance(axis, axes[i] ?? axis) < 0.02);

/** Weighted least squares. The scale is the ratio of the spreads, which noise on both sides does not shrink. */
function fitSimilarity(matches: readonly Match[]): Similarity {
  const total = matches.reduce((sum, { weight }) => sum + weight, 0);
  const middle = (side: 'from' | 'to') =>
    matches.reduce<Vec3>((sum, match) => moved(sum, match[side], match.weight / total), [0, 0, 0]);
  const [fromMiddle, toMiddle] = [middle('from'), middle('to')];
  let covariance: Vec3[] = [
    [0, 0, 0],
    [0, 0, 0],
    [0, 0, 0],
  ];
  let [fromSpread, toSpread] = [0, 0];
  for (const { from, to, weight } of matches) {
    const [a, b] = [subtract(from, fromMiddle), subtract(to, toMiddle)];
    covariance = covariance.map((row, axis) => moved(row, a, weight * (b[axis] ?? 0)));
    fromSpread += weight * dot(a, a);
    toSpread += weight * dot(b, b);
  }
  const turned = { rotation: nearestRotation(covariance), scale: Math.sqrt(toSpread / fromSpread) };
  return { ...turned, shift: subtract(toMiddle, carryPoint({ ...turned, shift: [0, 0, 0] }, fromMiddle)) };
}

const REWEIGHTINGS = 8;

/** Sets aside the matches that disagree with most. `error` is the median distance left, times the weight's root. */
export function fitRobustly(matches: readonly Match[]) {
  const errorsOf = (fit: Similarity) =>
    matches.map(({ from, to, weight }) => distance(carryPoint(fit, from), to) * Math.sqrt(weight));
  let fit = fitSimilarity(matches);
  for (let round = 0; round < REWEIGHTINGS; round++) {
    const errors = errorsOf(fit);
    const tolerance = 4 * median(errors) + 1e-12;
    const trust = (index: number) => Math.max(0, 1 - ((errors[index] ?? 0) / tolerance) ** 2) ** 2;
    fit = fitSimilarity(matches.map((match, index) => ({ ...match, weight: match.weight * trust(index) })));
  }
  return { fit, error: median(errorsOf(fit)) };
}
