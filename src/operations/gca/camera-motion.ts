import * as z from 'zod';
import { FrameId } from '../../frame';
import { showLength } from '../../geometry/lengths';
import { Motion, motionBetween } from '../../geometry/motion';
import { cameraPose } from '../../geometry/poses';
import { Vec3 } from '../../geometry/space';
import { norm } from '../../geometry/vectors';
import { refuse, spatial } from '../spatial/define';
import { camerasOf } from '../reconstruction/record';
import { GeometryStep } from '../spatial/localize';

const turn = (degrees: number, positive: string, negative: string) =>
  `${Math.abs(degrees).toFixed(0)}° ${degrees < 0 ? negative : positive}`;

export const cameraMotion = spatial({
  name: 'camera_motion',
  description: "How the camera turned and moved between two frames, in the first one's own axes.",
  args: { geometry_step: GeometryStep, from_frame: FrameId, to_frame: FrameId },
  fields: {
    ...Motion.shape,
    distance: z.number(),
    frame_ids: z.array(FrameId).meta({ unlisted: true }),
    path: z.array(Vec3).meta({ unlisted: true }),
  },
  measure({ geometry_step, from_frame, to_frame }) {
    const cameras = camerasOf(geometry_step);
    const poseOf = (id: number) =>
      cameraPose(cameras.find(({ frame }) => frame === id)?.extrinsics ?? refuse(`Frame ${id} was not placed.`));
    const [first, second] = [poseOf(from_frame), poseOf(to_frame)];
    const motion = motionBetween(first, second);
    const frame_ids = [from_frame, to_frame];
    return { ...motion, distance: norm(motion.translation), frame_ids, path: [first.origin, second.origin] };
  },
  summarize: ({ pan_deg, tilt_deg, distance, units }) =>
    `pan ${turn(pan_deg, 'right', 'left')}, tilt ${turn(tilt_deg, 'up', 'down')}, moved ${showLength(distance, units)}`,
  shapes: ({ path, distance, units }) => [{ kind: 'line', through: path, label: showLength(distance, units) }],
  about: ({ frame_ids }) => ({ frames: frame_ids }),
})(false);
