// Directions on the ground, by name.
import * as z from 'zod';
import { directionIn, levelPose } from './poses';
import type { Vec3 } from './space';
import { add, cross, negate, radians, scale } from './vectors';

/** Clockwise, seen from above. */
export const CompassPoint = z.enum([
  'north',
  'northeast',
  'east',
  'southeast',
  'south',
  'southwest',
  'west',
  'northwest',
]);
export type CompassPoint = z.infer<typeof CompassPoint>;

export interface Compass {
  north: Vec3;
  east: Vec3;
  south: Vec3;
  west: Vec3;
}

/** The compass on which `direction` points to `name`. Undefined if it points straight up or down. */
export function compassFrom(direction: Vec3, name: CompassPoint, down: Vec3): Compass | undefined {
  const level = levelPose([0, 0, 0], direction, down);
  if (!level) return undefined;
  const bearing = radians(45 * CompassPoint.options.indexOf(name));
  const north = add(scale(level.forward, Math.cos(bearing)), scale(level.right, -Math.sin(bearing)));
  const east = cross(level.down, north);
  return { north, east, south: negate(north), west: negate(east) };
}

const NEGLIGIBLE = 0.1;

/** The words for two components, without one that is under a tenth of the other. */
function wordsFor(ahead: number, across: number, [forth, back, right, left]: readonly string[]) {
  const least = NEGLIGIBLE * Math.max(Math.abs(ahead), Math.abs(across));
  const word = (part: number, positive = '', negative = '') =>
    part === 0 || Math.abs(part) < least ? [] : [part > 0 ? positive : negative];
  return [...word(ahead, forth, back), ...word(across, right, left)];
}

/** "front", "back-left" and so on, of a vector in a frame's own coordinates. Empty if it has no level part. */
export const sideOf = ([x, , z]: Vec3) => wordsFor(z, x, ['front', 'back', 'right', 'left']).join('-');

/** "north", "southwest" and so on. Empty if it has no level part. */
export function compassPointOf(direction: Vec3, { north, east }: Pick<Compass, 'north' | 'east'>) {
  const [x, , z] = directionIn({ origin: [0, 0, 0], right: east, down: cross(north, east), forward: north }, direction);
  return wordsFor(z, x, ['north', 'south', 'east', 'west']).join('');
}
