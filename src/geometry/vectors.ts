// Vectors as plain arrays of doubles, which records hold as they are. No function changes its arguments.
import { glMatrix, vec3 } from 'gl-matrix';
import type { Vec3 } from './space';

declare const frame: unique symbol;

/** A point that the compiler keeps apart from those of other coordinate frames. Bare numbers pass for any. */
type PointIn<Frame extends string> = Vec3 & { readonly [frame]?: Frame };
export type WorldPoint = PointIn<'world'>;
/** +x right, +y down, +z forward. */
export type CameraPoint = PointIn<'camera'>;
/** Right, forward, up. */
export type ObserverPoint = PointIn<'observer'>;

/** Three unit vectors at right angles: the rows of the rotation into their frame. */
export type Axes = [Vec3, Vec3, Vec3];

export const WORLD_AXES: Axes = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** Doubles from the start: arrays that begin as whole numbers slow every function that meets both kinds. */
const blank = (): Vec3 => [NaN, NaN, NaN];

export const add = (a: Vec3, b: Vec3) => vec3.add(blank(), a, b) as Vec3;
export const subtract = (a: Vec3, b: Vec3) => vec3.subtract(blank(), a, b) as Vec3;
export const scale = (a: Vec3, by: number) => vec3.scale(blank(), a, by) as Vec3;
export const negate = (a: Vec3) => subtract([0, 0, 0], a);
export const cross = (a: Vec3, b: Vec3) => vec3.cross(blank(), a, b) as Vec3;
/** `from`, moved by `by` times `direction`. */
export const moved = (from: Vec3, direction: Vec3, by: number) =>
  vec3.scaleAndAdd(blank(), from, direction, by) as Vec3;
export const dot = (a: Vec3, b: Vec3) => vec3.dot(a, b);
export const norm = (a: Vec3) => vec3.length(a);
export const distance = <Point extends Vec3>(a: Point, b: NoInfer<Point>) => vec3.distance(a, b);
export const degrees = (radians: number) => glMatrix.toDegree(radians);
export const radians = (degrees: number) => glMatrix.toRadian(degrees);
/** In degrees, from 0 to 180. */
export const angleBetween = (a: Vec3, b: Vec3) => degrees(Math.atan2(norm(cross(a, b)), dot(a, b)));

/** A zero vector stays zero. */
export const normalize = (a: Vec3) => vec3.normalize(blank(), a) as Vec3;

/** Without its part along the unit vector `normal`. */
export const flatten = (a: Vec3, normal: Vec3) => moved(a, normal, -dot(a, normal));

export const mean = (points: readonly Vec3[]) => scale(points.reduce(add, [0, 0, 0]), 1 / points.length);

/** A vector's parts along each of the axes. */
export const alongAxes = ([x, y, z]: Axes, a: Vec3): Vec3 => [dot(x, a), dot(y, a), dot(z, a)];

/** The vector that has these parts along the axes. */
export const fromAxes = ([x, y, z]: Axes, [a, b, c]: Vec3) => moved(moved(scale(x, a), y, b), z, c);

/** Right, forward and up, with `forward` flattened onto the ground. Undefined if that leaves no direction. */
export function uprightAxes(forward: Vec3, up: Vec3): Axes | undefined {
  const vertical = normalize(up);
  const right = cross(normalize(forward), vertical);
  return norm(right) < 1e-6 ? undefined : [normalize(right), normalize(cross(vertical, right)), vertical];
}

/** Some right, forward and up for a unit vector `up`. Forward follows +z, where the first camera looks, if it can. */
export const groundAxes = (up: Vec3): Axes => uprightAxes([0, 0, 1], up) ?? [cross([0, 1, 0], up), [0, 1, 0], up];

/** The point at `index` of an array of x, y, z, x, y, z... */
export const pointAt = (positions: ArrayLike<number>, index: number): Vec3 => [
  positions[3 * index] ?? NaN,
  positions[3 * index + 1] ?? NaN,
  positions[3 * index + 2] ?? NaN,
];
