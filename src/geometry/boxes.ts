// Boxes in 3D, turned any way.
import { quickselect } from 'simple-statistics';
import { thinned } from '../lists';
import type { Vec3 } from './space';
import {
  add,
  alongAxes,
  cross,
  distance,
  dot,
  fromAxes,
  groundAxes,
  moved,
  radians,
  scale,
  subtract,
  type Axes,
  type WorldPoint,
} from './vectors';

export interface OrientedBox {
  center: WorldPoint;
  /** Along each of the axes. */
  extent: Vec3;
  axes: Axes;
}

/** Its length lies `yaw` degrees anticlockwise from the first of `groundAxes`; then come its width and its height. */
export interface UprightBox extends OrientedBox {
  yaw: number;
}

export const perAxis = (value: (axis: 0 | 1 | 2) => number): Vec3 => [value(0), value(1), value(2)];

export function axesAt(yaw: number, up: Vec3): Axes {
  const along = fromAxes(groundAxes(up), [Math.cos(radians(yaw)), Math.sin(radians(yaw)), 0]);
  return [along, cross(up, along), up];
}

/** The share of points at each end that is taken for noise. */
const STRAY = 0.005;

/** The lowest and highest of the points along each axis, strays aside. */
export function boundsAlong(axes: Axes, points: readonly Vec3[]) {
  const along = axes.map(([x, y, z]) => points.map((point) => x * point[0] + y * point[1] + z * point[2]));
  const ranked = (rank: number) =>
    perAxis((axis) => {
      const values = along[axis] ?? [];
      quickselect(values, rank);
      return values[rank] ?? NaN;
    });
  const strays = Math.floor(points.length * STRAY);
  return { low: ranked(strays), high: ranked(points.length - 1 - strays) };
}
export type Bounds = ReturnType<typeof boundsAlong>;

export const boxBetween = (axes: Axes, { low, high }: Bounds): OrientedBox => ({
  center: fromAxes(axes, scale(add(low, high), 0.5)),
  extent: subtract(high, low),
  axes,
});

/**
 * The yaw of the rectangle of least perimeter around the points, seen from above. Least area would not do: for the
 * two sides that a camera sees of a box, the diagonal gives the same area.
 */
function yawOf(points: readonly Vec3[], up: Vec3) {
  const [right, forward] = groundAxes(up);
  const flat = thinned(points, 200).map((point) => ({ x: dot(point, right), y: dot(point, forward) }));
  const spanAt = (yaw: number) => {
    const [cos, sin] = [Math.cos(radians(yaw)), Math.sin(radians(yaw))];
    let [low, high] = [Infinity, -Infinity];
    for (const { x, y } of flat) {
      low = Math.min(low, x * cos + y * sin);
      high = Math.max(high, x * cos + y * sin);
    }
    return high - low;
  };
  const tightest = (yaws: number[]) => {
    const perimeters = yaws.map((yaw) => spanAt(yaw) + spanAt(yaw + 90));
    return yaws[perimeters.indexOf(Math.min(...perimeters))] ?? 0;
  };
  const rough = tightest([0, 10, 20, 30, 40, 50, 60, 70, 80]);
  const yaw = tightest([0, -2, 2, -4, 4, -6, 6].map((step) => rough + step));
  return (yaw + (spanAt(yaw) >= spanAt(yaw + 90) ? 180 : 90)) % 180;
}

/** The upright box around points. If they end within `gap` of the floor's level, it stands on the floor. */
export function uprightBox(points: readonly Vec3[], up: Vec3, floor?: { level: number; gap: number }): UprightBox {
  const yaw = yawOf(points, up);
  const axes = axesAt(yaw, up);
  const { low, high } = boundsAlong(axes, points);
  if (floor && low[2] < floor.level + floor.gap) low[2] = Math.min(low[2], floor.level);
  return { ...boxBetween(axes, { low, high }), yaw };
}

/** The point of the solid box that is nearest to `point`. */
function nearestIn({ center, extent, axes }: OrientedBox, point: WorldPoint): WorldPoint {
  const offset = alongAxes(axes, subtract(point, center));
  const inside = perAxis((axis) => Math.max(-extent[axis] / 2, Math.min(extent[axis] / 2, offset[axis])));
  return add(center, fromAxes(axes, inside));
}

/** The share of `part` that lies in `whole`, or within `margin` of it. */
export function shareWithin(part: OrientedBox, whole: OrientedBox, margin: number) {
  const thirds = [-1 / 3, 0, 1 / 3];
  const [length, width, height] = part.extent;
  const samples = thirds
    .flatMap((x) => thirds.flatMap((y) => thirds.map((z): Vec3 => [x * length, y * width, z * height])))
    .map((offset) => add(part.center, fromAxes(part.axes, offset)));
  return samples.filter((point) => distance(point, nearestIn(whole, point)) <= margin).length / samples.length;
}

/** The closest points of two solid boxes. Both are convex, so going back and forth between them converges. */
export function closestOfBoxes(a: OrientedBox, b: OrientedBox): [WorldPoint, WorldPoint] {
  let [onA, onB] = [a.center, b.center];
  for (let step = 0, change = Infinity; step < 2000 && change > 1e-7; step++) {
    const next = nearestIn(a, onB);
    change = step === 0 ? Infinity : distance(next, onA);
    [onA, onB] = [next, nearestIn(b, next)];
  }
  return [onA, onB];
}

/** 0 for boxes with one centre, 1 for boxes that are `margin` apart along some axis of theirs, and more beyond that. */
export function separation(a: OrientedBox, b: OrientedBox, margin: number) {
  const offset = moved(b.center, a.center, -1);
  const reach = ({ axes: [x, y, z], extent }: OrientedBox, along: Vec3) =>
    (Math.abs(dot(x, along)) * extent[0] + Math.abs(dot(y, along)) * extent[1] + Math.abs(dot(z, along)) * extent[2]) /
    2;
  const apart = (axis: Vec3) => Math.abs(dot(offset, axis)) / (reach(a, axis) + reach(b, axis) + margin || 1e-9);
  return Math.max(...a.axes.map(apart), ...b.axes.map(apart));
}

/** Of the points of an array of x, y, z, x, y, z..., the indices of those in the box. */
export function indicesIn({ center, extent, axes }: OrientedBox, positions: Float32Array) {
  const [[ax, ay, az], [bx, by, bz], [cx, cy, cz]] = axes;
  const [a0, b0, c0] = alongAxes(axes, center);
  // A record's box is rounded, and a flat object's may have no thickness.
  const [a1, b1, c1] = perAxis((axis) => extent[axis] / 2 + 0.002 * Math.max(...extent));
  const inside: number[] = [];
  for (let at = 0; at < positions.length; at += 3) {
    const x = positions[at] ?? NaN;
    const y = positions[at + 1] ?? NaN;
    const z = positions[at + 2] ?? NaN;
    if (
      Math.abs(x * ax + y * ay + z * az - a0) <= a1 &&
      Math.abs(x * bx + y * by + z * bz - b0) <= b1 &&
      Math.abs(x * cx + y * cy + z * cz - c0) <= c1
    )
      inside.push(at / 3);
  }
  return inside;
}
