// Records as generated code receives them: in the reference frame.
import * as z from 'zod';
import { cameraIn, directionIn, pointIn, type Pose } from '../../geometry/poses';
import { Extrinsics, Vec3, type Space } from '../../geometry/space';
import { unique } from '../../lists';
import type { ValueType } from '../../operations/sandbox/formulas';
import { boxOf, Instance } from '../../operations/spatial/solids';

/** What three numbers are, by the name of the field that holds them. */
export const FIELDS = {
  points: ['center', 'origin', 'position', 'faced', 'target', 'point_a', 'point_b', 'points', 'outline', 'path'],
  directions: ['forward', 'right', 'up', 'down', 'gravity', 'axes', 'basis', 'north', 'east', 'south', 'west'],
  /** The same in any frame. */
  plain: ['extent', 'frame_ids', 'members', 'camera_intrinsics', 'translation'],
};

export class Unconvertible extends Error {}

const Boxed = Instance.pick({ center: true, extent: true, yaw: true, axes: true });

const mapFields = (value: object, change: (value: unknown, name: string) => unknown) =>
  Object.fromEntries(Object.entries(value).map(([name, field]) => [name, change(field, name)]));

/** Throws for numbers that it cannot convert, and that would be wrong if left as they are. */
export function inFrame(frame: Pose, space: Space, value: unknown, name = ''): unknown {
  if (typeof value !== 'object' || value === null || FIELDS.plain.includes(name)) return value;
  if (!Array.isArray(value)) {
    // A box's yaw is measured from the world's axes, so its own take its place.
    const box = 'extent' in value ? Boxed.safeParse(value).data : undefined;
    const fields: object = box ? { ...value, axes: boxOf(box, space).axes } : value;
    if (box) Reflect.deleteProperty(fields, 'yaw');
    return mapFields(fields, (field, own) => inFrame(frame, space, field, own));
  }
  const vector = Vec3.safeParse(value).data;
  const camera = vector ? undefined : Extrinsics.safeParse(value).data;
  if (camera) return cameraIn(frame, camera);
  if (name === 'points' && value.length === 2 && typeof value[0] === 'number')
    throw new Unconvertible('points on a map cannot be put in the reference frame: give the step that has them in 3D');
  if (!vector) return value.map((item) => inFrame(frame, space, item, name));
  if (FIELDS.points.includes(name)) return pointIn(frame, vector);
  if (FIELDS.directions.includes(name)) return directionIn(frame, vector);
  throw new Unconvertible(`"${name}" cannot be put in the reference frame: it may be a point or a direction`);
}

const LISTS = ['frame_ids', 'members'];
const Tuple = z.array(z.number()).min(2).max(4);
const UNSHOWN = ['coordinate_frame', 'cloud', 'devices', 'notes', 'doubts', 'camera_doubt', 'view'];

/** A value's shape, with its words but no numbers. Moving a box then changes no request for code, and loses no edit of it. */
export function outlineOf(value: unknown, name = ''): string {
  if (value === null || typeof value === 'string') return JSON.stringify(value);
  if (typeof value !== 'object') return typeof value;
  if (LISTS.includes(name)) return 'number[]';
  if (Tuple.safeParse(value).success) return JSON.stringify(value).replace(/[^[\],]+/g, 'number');
  if (Array.isArray(value))
    return `(${
      unique(value.map((item) => outlineOf(item)))
        .slice(0, 20)
        .join(' | ') || 'nothing'
    })[]`;
  const fields = Object.entries(value).filter(([own, field]) => !UNSHOWN.includes(own) && field !== undefined);
  return `{${fields.map(([own, field]) => `${own}: ${outlineOf(field, own)}`).join(', ')}}`;
}

const TELLING = new Map<string, ValueType>([
  ['coordinate_frame', 'point'],
  ['forward', 'pose'],
  ['camera_extrinsics', 'camera'],
  ['box', 'box'],
]);

/** The types that a value holds, which choose the formulas. */
export const typesIn = (value: unknown): ValueType[] =>
  Object.entries(typeof value === 'object' && value !== null ? value : {}).flatMap(([name, field]) =>
    name === 'view' ? [] : typesIn(field).concat(TELLING.get(name) ?? []),
  );
