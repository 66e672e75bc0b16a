import * as z from 'zod';
import { FrameId } from '../../frame';
import { faceAxes } from '../../geometry/faces';
import { cameraPose, levelPose, Pose } from '../../geometry/poses';
import { add, angleBetween, negate, radians, scale, subtract } from '../../geometry/vectors';
import { ShownFrames, type Role } from '../../models/role';
import { framesIn } from '../operation';
import { byReference, refuse, spatial, upIn } from '../spatial/define';
import { Subjects } from '../spatial/places';
import template from './facing.md';
import { ObjectPoints } from './object-points';

/** Clockwise from above, for the camera. */
const Facing = z.enum(['away', 'away-right', 'right', 'toward-right', 'toward', 'toward-left', 'left', 'away-left']);
const Reply = z.object({ reason: z.string().default(''), facing: Facing });
const Inputs = z.object({ frames: ShownFrames, object: z.string().describe('The name of the object in the box') });

export const facingRole: Role<z.infer<typeof Inputs>, z.infer<typeof Reply>> = {
  name: 'facing',
  template,
  inputs: Inputs,
  reply: Reply,
};

/** A right word is within 22.5 degrees. An axis much farther off is no side of the object, which may be round. */
const SNAP_DEGREES = 30;

export const ObjectPose = z.object({
  object: z.string(),
  ...Pose.shape,
  forward: Pose.shape.forward.describe('The way that its front faces.'),
  estimate: z.boolean().describe('A model judged it from a picture.'),
  frame_id: FrameId.meta({ unlisted: true }),
  doubts: Subjects.doubts,
});

export const objectPose = spatial({
  name: 'object_pose',
  description: 'Which way an upright object faces. It means nothing for an object with no front.',
  args: { points_step: byReference(ObjectPoints).describe('The record of object_points.') },
  fields: ObjectPose.shape,
  consult: ({ points_step: { object, view } }, scene) => ({
    role: facingRole,
    inputs: {
      object,
      frames: framesIn(scene, [view.frame_id]).map(({ id, time }) => ({
        id,
        time,
        marking: { boxes: [{ box: view.box }] },
      })),
    },
    faults: () => [],
    summarize: (reply) => `The ${object} faces ${Reply.parse(reply).facing}`,
  }),
  measure({ points_step: { object, center, points, view, doubts } }, { space }, reply) {
    const camera = cameraPose(view.camera);
    const up = upIn(space) ?? negate(camera.down);
    const sight =
      levelPose(center, subtract(center, camera.origin), negate(up)) ??
      refuse(`The camera looks straight down on the ${object}.`);
    const turn = radians(45 * Facing.options.indexOf(Reply.parse(reply).facing));
    const said = add(scale(sight.forward, Math.cos(turn)), scale(sight.right, Math.sin(turn)));
    const sides = points.length === 0 ? [] : faceAxes(points, up);
    const side = sides.flatMap((axis) => [axis, negate(axis)]).find((axis) => angleBetween(axis, said) <= SNAP_DEGREES);
    const pose = levelPose(center, side ?? said, sight.down) ?? sight;
    return { object, ...pose, estimate: true, frame_id: view.frame_id, doubts };
  },
  normalize: ({ origin, forward, down }) => levelPose(origin, forward, down) ?? {},
  summarize: ({ object, estimate }) => `the front of the ${object}${estimate ? ' (an estimate)' : ''}`,
  shapes: ({ object, origin, right, down, forward }) => [
    { kind: 'axes', origin, axes: [right, down, forward], names: ['right', 'down', 'front'], label: object },
  ],
  about: ({ object, frame_id }) => ({ objects: [object], frames: [frame_id] }),
})(false);
