// The formula library: functions of `geometry/` that generated code can call, with the notes that the coder is shown.
import * as z from 'zod';
import { toCamera } from '../../geometry/cameras';
import { compassFrom, CompassPoint, compassPointOf, sideOf } from '../../geometry/compass';
import { motionBetween } from '../../geometry/motion';
import { boxArea, boxCenter, boxOverlap } from '../../geometry/pixel-boxes';
import {
  cameraPose,
  directionIn,
  levelPose,
  pointFrom,
  pointIn,
  Pose,
  poseIn,
  SignedAxis,
  turnedTo,
} from '../../geometry/poses';
import { Extrinsics, Vec3 } from '../../geometry/space';
import {
  add,
  angleBetween,
  cross,
  distance,
  dot,
  mean,
  norm,
  normalize,
  scale,
  subtract,
} from '../../geometry/vectors';
import { describeIssues } from '../../validation';
import { Box } from '../detection/record';

/** What code may have in hand. A formula is offered with any of its own. */
export type ValueType = 'point' | 'pose' | 'camera' | 'box';

interface Formula {
  name: string;
  types: ValueType[];
  signature: string;
  note: string;
  call(args: unknown[]): unknown;
}

/** The signature names the parameters, so that a faulty call can be told which of them is wrong. */
function formula<const Parameters extends readonly z.ZodType[]>(
  types: ValueType[],
  signature: string,
  parameters: Parameters,
  compute: (...args: { -readonly [Index in keyof Parameters]: z.infer<Parameters[Index]> }) => unknown,
  note = '',
): Formula {
  const names = [...signature.matchAll(/(\w+): /g)].map(([, name = '']) => name);
  return {
    name: signature.slice(0, signature.indexOf('(')),
    types,
    signature,
    note,
    call(given) {
      const args = parameters.map((schema, index) => {
        const parsed = schema.safeParse(given[index]);
        if (parsed.success) return parsed.data;
        throw new Error(`in ${signature}, ${names[index] ?? ''} is wrong: ${describeIssues(parsed.error, 2)}`);
      });
      const result = compute(...(args as never));
      if (result === undefined) throw new Error(`in ${signature}, the direction has no level part`);
      return result;
    },
  };
}

const SPATIAL: ValueType[] = ['point', 'pose', 'camera'];
const ORIENTED: ValueType[] = ['pose', 'camera'];

export const FORMULAS: readonly Formula[] = [
  formula(SPATIAL, 'add(a: Vec3, b: Vec3): Vec3', [Vec3, Vec3], add),
  formula(SPATIAL, 'subtract(a: Vec3, b: Vec3): Vec3', [Vec3, Vec3], subtract, 'The vector from b to a.'),
  formula(SPATIAL, 'scale(a: Vec3, by: number): Vec3', [Vec3, z.number()], scale),
  formula(SPATIAL, 'dot(a: Vec3, b: Vec3): number', [Vec3, Vec3], dot),
  formula(SPATIAL, 'cross(a: Vec3, b: Vec3): Vec3', [Vec3, Vec3], cross),
  formula(SPATIAL, 'norm(a: Vec3): number', [Vec3], norm),
  formula(SPATIAL, 'normalize(a: Vec3): Vec3', [Vec3], normalize),
  formula(SPATIAL, 'mean(points: Vec3[]): Vec3', [z.array(Vec3).min(1)], mean),
  formula(SPATIAL, 'distance(a: Vec3, b: Vec3): number', [Vec3, Vec3], distance, 'Metres only if units is "meters".'),
  formula(SPATIAL, 'angleBetween(a: Vec3, b: Vec3): number', [Vec3, Vec3], angleBetween, 'Degrees, from 0 to 180.'),
  formula(
    SPATIAL,
    'sideOf(v: Vec3): string',
    [Vec3],
    sideOf,
    'Names the level part of v in its own axes: "front", "back-left", "right" and so on. A component under a tenth of the other is dropped.',
  ),
  formula(
    SPATIAL,
    'levelPose(origin: Vec3, forward: Vec3, down: Vec3): Pose',
    [Vec3, Vec3, Vec3],
    levelPose,
    'Someone upright at origin who faces forward. A Pose is {origin, right, down, forward}. To face b from a, forward is subtract(b, a).',
  ),
  formula(
    SPATIAL,
    'pointIn(pose: Pose, point: Vec3): Vec3',
    [Pose, Vec3],
    pointIn,
    'Where a point is for that pose: [right, down, forward].',
  ),
  formula(SPATIAL, 'pointFrom(pose: Pose, local: Vec3): Vec3', [Pose, Vec3], pointFrom, 'The inverse of pointIn.'),
  formula(
    SPATIAL,
    'directionIn(pose: Pose, direction: Vec3): Vec3',
    [Pose, Vec3],
    directionIn,
    'As pointIn, for a direction, which no origin moves.',
  ),
  formula(
    ['camera'],
    'cameraPose(camera: Extrinsics): Pose',
    [Extrinsics],
    cameraPose,
    "Where a camera is and how it faces. Extrinsics are 3x4 and map points into the camera: their last column is not the camera's position.",
  ),
  formula(
    ['camera'],
    'toCamera(camera: Extrinsics, point: Vec3): Vec3',
    [Extrinsics, Vec3],
    toCamera,
    "A point in that camera's axes; z is its depth.",
  ),
  formula(
    ORIENTED,
    'turnedTo(pose: Pose, axis: string): Pose',
    [Pose, SignedAxis],
    turnedTo,
    'After turning on the spot to face an own axis: "+x" (right), "-x" (left) or "-z" (around). An object\'s forward is its front, so whoever faces it has its "-z".',
  ),
  formula(
    ORIENTED,
    'poseIn(pose: Pose, other: Pose): Pose',
    [Pose, Pose],
    poseIn,
    "Aligns two frames: other's origin and axes, in pose's coordinates.",
  ),
  formula(
    ORIENTED,
    'motionBetween(first: Pose, second: Pose): {pan_deg, tilt_deg, roll_deg, translation}',
    [Pose, Pose],
    motionBetween,
    "Reads a rotation, in first's axes. Positive is a pan to the right, a tilt up, a clockwise roll.",
  ),
  formula(
    SPATIAL,
    'compassPointOf(direction: Vec3, compass: Compass): string',
    [Vec3, z.object({ north: Vec3, east: Vec3 })],
    compassPointOf,
    '"north", "southwest" and so on. A component under a tenth of the other is dropped. To choose among four, take the largest dot with the compass\'s vectors.',
  ),
  formula(
    SPATIAL,
    'compassFrom(direction: Vec3, name: string, down: Vec3): Compass',
    [Vec3, CompassPoint, Vec3],
    compassFrom,
    'The {north, east, south, west} on which direction points to name, such as "southwest". East is down × north.',
  ),
  formula(
    ['box'],
    'boxCenter(box: Box): [x, y]',
    [Box],
    boxCenter,
    'A Box is [x0, y0, x1, y1] in pixels, with y down. Boxes of different frames cannot be compared.',
  ),
  formula(['box'], 'boxArea(box: Box): number', [Box], boxArea),
  formula(['box'], 'boxOverlap(a: Box, b: Box): number', [Box, Box], boxOverlap, 'Intersection over union.'),
];

export const formulasFor = (inHand: ReadonlySet<ValueType>) =>
  FORMULAS.filter(({ types }) => types.some((type) => inHand.has(type))).map(({ signature, note }) => ({
    signature,
    note,
  }));
