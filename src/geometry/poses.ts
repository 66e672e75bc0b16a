// Frames of reference in OpenCV's convention: +x right, +y down, +z forward.
import * as z from 'zod';
import { cameraAt, cameraAxes, cameraCenter } from './cameras';
import { Vec3, type Extrinsics } from './space';
import { add, alongAxes, cross, fromAxes, negate, subtract, uprightAxes, type Axes } from './vectors';

/** Of a camera, an object or a question. */
export const Pose = z.object({ origin: Vec3, right: Vec3, down: Vec3, forward: Vec3 });
export type Pose = z.infer<typeof Pose>;

export const SignedAxis = z.enum(['+x', '-x', '+y', '-y', '+z', '-z']);
export type SignedAxis = z.infer<typeof SignedAxis>;

export const axesOf = ({ right, down, forward }: Pose): Axes => [right, down, forward];

export function axisOf({ right, down, forward }: Pose, axis: SignedAxis) {
  const vector = axis.endsWith('x') ? right : axis.endsWith('y') ? down : forward;
  return axis.startsWith('-') ? negate(vector) : vector;
}

export function cameraPose(camera: Extrinsics): Pose {
  const [right, down, forward] = cameraAxes(camera);
  return { origin: cameraCenter(camera), right, down, forward };
}

/** The pose after turning on the spot, by a quarter or a half, to face one of its own axes. */
export function turnedTo(pose: Pose, axis: SignedAxis): Pose {
  const forward = axisOf(pose, axis);
  return axis.endsWith('y')
    ? { ...pose, forward, down: cross(forward, pose.right) }
    : { ...pose, forward, right: cross(pose.down, forward) };
}

/** Faces `forward`, flattened against `down`. Undefined if that leaves no direction. */
export function levelPose(origin: Vec3, forward: Vec3, down: Vec3): Pose | undefined {
  const axes = uprightAxes(forward, negate(down));
  return axes && { origin, right: axes[0], down: negate(axes[2]), forward: axes[1] };
}

export const directionIn = (pose: Pose, direction: Vec3) => alongAxes(axesOf(pose), direction);
export const pointIn = (pose: Pose, point: Vec3) => directionIn(pose, subtract(point, pose.origin));
export const pointFrom = (pose: Pose, local: Vec3) => add(pose.origin, fromAxes(axesOf(pose), local));

export const poseIn = (pose: Pose, other: Pose): Pose => ({
  origin: pointIn(pose, other.origin),
  right: directionIn(pose, other.right),
  down: directionIn(pose, other.down),
  forward: directionIn(pose, other.forward),
});

/** The same camera, for points that are given in `pose`. */
export function cameraIn(pose: Pose, camera: Extrinsics) {
  const seen = poseIn(pose, cameraPose(camera));
  return cameraAt(seen.origin, axesOf(seen));
}
