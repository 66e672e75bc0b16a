// The constraint's reference frame in numbers. No model has a part in this.
import * as z from 'zod';
import { compassFrom } from '../../geometry/compass';
import { axisOf, cameraPose, levelPose, Pose, turnedTo } from '../../geometry/poses';
import { Space, Vec3 } from '../../geometry/space';
import { subtract } from '../../geometry/vectors';
import { camerasOf, type ReconstructionRecord } from '../../operations/reconstruction/record';
import type { FrameSpec } from './schemas';

export const ReferenceFrame = z.object({
  ...Pose.shape,
  /** "gravity" or "camera 1". Null for a camera's frame, which is taken as it is. */
  levelled_by: z.string().nullable(),
  compass: z.object({ north: Vec3, east: Vec3, south: Vec3, west: Vec3 }).nullable(),
  ...Space.shape,
});
export type ReferenceFrame = z.infer<typeof ReferenceFrame>;

/** The centres of the objects that the constraint names, and the pose of its `object`. */
export interface Anchors {
  origin?: Vec3 | undefined;
  from?: Vec3 | undefined;
  to?: Vec3 | undefined;
  object?: Pose | undefined;
}

export function buildFrame(
  spec: FrameSpec,
  geometry: ReconstructionRecord,
  { object, from, to, origin }: Anchors,
): ReferenceFrame | { error: string } {
  const cameras = new Map(camerasOf(geometry).map(({ frame, extrinsics }) => [frame, cameraPose(extrinsics)]));
  const first = Math.min(...cameras.keys());
  const needed = [spec.kind === 'camera' ? spec.frame_id : null, spec.origin].filter((id) => typeof id === 'number');
  const unplaced = needed.find((id) => !cameras.has(id));
  if (unplaced !== undefined) return { error: `The reconstruction has no camera for frame ${unplaced}.` };

  const axis = spec.axis ?? '+z';
  const down = geometry.gravity ?? cameras.get(first)?.down ?? [0, 1, 0];
  const camera = cameras.get(spec.frame_id ?? first);
  const pose = {
    camera: camera && turnedTo(camera, axis),
    object: object && levelPose(object.origin, axisOf(object, axis), down),
    direction: from && to && levelPose(from, subtract(to, from), down),
  }[spec.kind];
  // A compass lies level even if its camera does not.
  const compass = pose && spec.compass && compassFrom(pose.forward, spec.compass, geometry.gravity ?? pose.down);
  if (!pose || compass === undefined) return { error: 'Its forward has no length, or points straight up or down.' };
  return {
    ...pose,
    origin: (typeof spec.origin === 'number' ? cameras.get(spec.origin)?.origin : origin) ?? pose.origin,
    levelled_by: spec.kind === 'camera' ? null : geometry.gravity ? 'gravity' : `camera ${first}`,
    compass,
    ...Space.parse(geometry),
  };
}
