import * as z from 'zod';
import { BACK_ANGLE, toObserver, turnTo, wordsFor } from '../../geometry/directions';
import { GIVEN, Vec3 } from '../../geometry/space';
import { add, cross, dot, flatten, moved, norm, subtract, type ObserverPoint } from '../../geometry/vectors';
import type { Shape } from '../../graph/figures';
import { refuse, spatial, upOf } from './define';
import { axesShape, isObserverFrame, observerAt, OWN_POSE, ObserverPose, poseOf } from './observer';
import {
  aboutSubjects,
  ambiguity,
  Names,
  Place,
  refuseRivals,
  subjects,
  Subjects,
  theOne,
  Up,
  withRivals,
} from './places';

const back_angle = z
  .number()
  .min(0)
  .max(180)
  .default(BACK_ANGLE)
  .describe('A turn this large is "back". Default: 135.');

const Direction = z.object({
  direction: z.enum(['left', 'right', 'back']),
  turn_angle_deg: z.number().describe('Positive to the right.'),
  side: z.enum(['left', 'right']).optional(),
  quadrant: z.enum(['front-left', 'front-right', 'back-left', 'back-right']).optional(),
  back_angle: z.number().meta({ unlisted: true }),
  target: Vec3.meta({ unlisted: true }),
});
type Direction = z.infer<typeof Direction>;

function directionOf(point: ObserverPoint, backAngle: number) {
  const turn = turnTo(point) ?? refuse('The target is where the observer stands, or straight above or below.');
  return { ...wordsFor(turn, backAngle), turn_angle_deg: turn, back_angle: backAngle };
}

function shapesOf(pose: z.infer<typeof ObserverPose>, { target, turn_angle_deg }: Direction, name?: string): Shape[] {
  const level = flatten(subtract(target, pose.position), pose.up);
  const [from, to] = [moved(pose.position, pose.forward, norm(level)), add(pose.position, level)];
  const label = `${Math.abs(turn_angle_deg).toFixed(0)}° ${wordsFor(turn_angle_deg).side}`;
  return [
    axesShape(pose),
    { kind: 'point', at: target, label: name },
    { kind: 'angle', vertex: pose.position, from, to, label },
    { kind: 'line', through: [to, target] },
  ];
}

const shared = {
  paper: { side: null, quadrant: null },
  summarize: ({ direction, turn_angle_deg }: Direction) => `${direction} (turn ${Math.round(turn_angle_deg)}°)`,
  normalize({ turn_angle_deg, back_angle, side }: Direction) {
    const words = wordsFor(turn_angle_deg, back_angle);
    return side ? words : { direction: words.direction };
  },
};

export const computeRelDir = spatial({
  name: 'compute_rel_dir',
  description: "Which way a target lies for an observer. Take `forward` from observer_pose's record.",
  args: { target: Place, observer: Place, forward: Vec3, right: Vec3.optional(), up: Up, back_angle, locations: Names },
  fields: { ...Direction.shape, pose: ObserverPose.meta({ unlisted: true }), ...Subjects },
  async measure({ target, observer, forward, right, up, back_angle, locations }, surroundings) {
    const { best: to, rivals } = await withRivals(target, locations, surroundings);
    const at = await theOne(observer, locations, surroundings);
    const implied = right && !surroundings.space.gravity ? cross(right, forward) : undefined;
    const standing = observerAt(at.center, forward, upOf(up ?? implied, surroundings.space));
    if (right && dot(right, standing.axes[0]) <= 0) refuse('`right` is not to the right of `forward`, seen from `up`.');
    const towards = ({ center }: typeof to) => directionOf(toObserver(standing, center), back_angle);
    const direction = towards(to);
    // Which of them is meant does not matter if they all lie the same way.
    const liesElsewhere = ({ direction: word, quadrant }: typeof direction) =>
      word !== direction.direction || quadrant !== direction.quadrant;
    if (rivals.map(towards).some(liesElsewhere)) refuseRivals(to, rivals);
    const { doubts, frame_ids } = subjects(to, at);
    if (rivals.length > 0)
      doubts.push(`${ambiguity(to, rivals)} All lie ${direction.quadrant}; the turn is to the best seen.`);
    return { ...direction, target: to.center, pose: poseOf(standing), objects: [to.object], frame_ids, doubts };
  },
  ...shared,
  shapes: (record) => shapesOf(record.pose, record, record.objects[0]),
  about: aboutSubjects,
});

export const classifyDir = spatial({
  name: 'classify_dir',
  description: "Which way a point lies that is already in an observer's frame.",
  args: { point: Vec3.describe('[right, forward, up], from project_to_observer.'), back_angle },
  fields: Direction.shape,
  measure({ point, back_angle }, { space }) {
    if (space.coordinate_frame !== GIVEN.coordinate_frame && !isObserverFrame(space))
      refuse(
        `The point is in ${space.coordinate_frame}, not an observer's frame. Pass it through project_to_observer.`,
      );
    return { ...directionOf(point, back_angle), target: point, gravity: [0, 0, -1] satisfies Vec3 };
  },
  ...shared,
  shapes: (record) => shapesOf(OWN_POSE, record),
});
