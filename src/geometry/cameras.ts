// Pinhole cameras, in OpenCV's axes.
import type { Extrinsics, Intrinsics, Vec3 } from './space';
import { add, alongAxes, fromAxes, negate, subtract, type Axes, type CameraPoint, type WorldPoint } from './vectors';

/** The camera's right, down and forward, in the world. */
export const cameraAxes = ([x, y, z]: Extrinsics): Axes => [
  [x[0], x[1], x[2]],
  [y[0], y[1], y[2]],
  [z[0], z[1], z[2]],
];

const translationOf = ([x, y, z]: Extrinsics): Vec3 => [x[3], y[3], z[3]];

export const toCamera = (camera: Extrinsics, point: WorldPoint): CameraPoint =>
  add(alongAxes(cameraAxes(camera), point), translationOf(camera));

export const fromCamera = (camera: Extrinsics, point: CameraPoint): WorldPoint =>
  fromAxes(cameraAxes(camera), subtract(point, translationOf(camera)));

export const cameraCenter = (camera: Extrinsics) => fromCamera(camera, [0, 0, 0]);

/** The camera at `center` whose right, down and forward are `axes`. */
export function cameraAt(center: WorldPoint, axes: Axes): Extrinsics {
  const [x, y, z] = negate(alongAxes(axes, center));
  return [
    [...axes[0], x],
    [...axes[1], y],
    [...axes[2], z],
  ];
}

/** The pixel that shows a point in front of the camera. */
export const project = ([[fx, , cx], [, fy, cy]]: Intrinsics, [x, y, z]: CameraPoint): [number, number] => [
  (fx * x) / z + cx,
  (fy * y) / z + cy,
];

/** `depth` is along the camera's forward axis, not along the ray. */
export const unproject = ([[fx, , cx], [, fy, cy]]: Intrinsics, x: number, y: number, depth: number): CameraPoint => [
  ((x - cx) / fx) * depth,
  ((y - cy) / fy) * depth,
  depth,
];
