import concaveman from 'concaveman';
import { quantileSorted } from 'simple-statistics';
import { groupBy, sum } from '../lists';
import type { Cloud, FramePoints } from './cloud';
import type { Vec3 } from './space';
import { alongAxes, dot, fromAxes, groundAxes, pointAt, type WorldPoint } from './vectors';

/** About `most` of a frame's points. The steps are uneven, since even ones would follow a few columns of its grid. */
function sampleOf({ positions }: FramePoints, most: number) {
  const count = positions.length / 3;
  const step = Math.max(1, count / most);
  return Array.from({ length: Math.floor(count / step) }, (_, index) =>
    pointAt(positions, Math.floor(Math.floor(index * step) + ((index * 0.618) % 1) * Math.floor(step))),
  );
}

export interface Floor {
  /** Along `up`. */
  level: number;
  /** Points this near to it belong to it. */
  thickness: number;
}

/** The lowest level that holds many points and has next to none below it. Undefined if the floor was not seen. */
export function findFloor({ frames }: Cloud, up: Vec3): Floor | undefined {
  const sample = frames.flatMap((frame) => sampleOf(frame, 6000 / frames.length));
  const heights = Array.from(Float64Array.from(sample.map((point) => dot(point, up))).sort());
  if (heights.length < 100) return undefined;
  const thickness = (quantileSorted(heights, 0.99) - quantileSorted(heights, 0.01)) / 50;
  let best = { start: 0, count: 0 };
  for (let start = 0, end = 0; start < heights.length * 0.05; start++) {
    while ((heights[end] ?? Infinity) <= (heights[start] ?? 0) + thickness) end++;
    if (end - start > best.count) best = { start, count: end - start };
  }
  // Walls alone would put a fiftieth of the points in any such layer.
  if (best.count < heights.length * 0.035) return undefined;
  return { level: heights[best.start + Math.floor(best.count / 2)] ?? 0, thickness };
}

/** The scene's longer side, in cells of the grid that thins its points. */
const CELLS = 50;
/** An opening narrower than this share of that side is taken for a stretch of wall that was not seen. */
const OPENING = 0.25;

/**
 * The outline, from above, of all that was seen and of the space that it was seen through. So the floor under the
 * furniture counts. `cameras` gives each frame's place.
 */
export function floorOutline(cloud: Cloud, cameras: ReadonlyMap<number, WorldPoint>, up: Vec3) {
  const axes = groundAxes(up);
  const seen = cloud.frames.flatMap((frame) => {
    const points = sampleOf(frame, 10_000 / cloud.frames.length).map((point) => alongAxes(axes, point));
    const camera = cameras.get(frame.frame);
    if (!camera) return [];
    const [x, y, z] = alongAxes(axes, camera);
    const between = (share: number, [a, b]: Vec3): Vec3 => [x + (a - x) * share, y + (b - y) * share, z];
    return [...points, ...points.filter((_, at) => at % 3 === 0).map((point, at) => between((at % 5) / 5, point))];
  });
  if (seen.length < 100) return undefined;

  const sorted = (axis: 0 | 1 | 2) => Array.from(Float64Array.from(seen.map((point) => point[axis])).sort());
  const spanOf = (values: number[]) => quantileSorted(values, 0.98) - quantileSorted(values, 0.02);
  const side = Math.max(spanOf(sorted(0)), spanOf(sorted(1)));
  const cellOf = (value: number) => Math.floor((value / side) * CELLS);
  // A cell's mean lies on its wall, where its outermost point would lie in the noise behind it.
  const cells = [...groupBy(seen, ([x, y]) => cellOf(x) * 4096 + cellOf(y)).values()]
    .filter((points) => points.length >= 3)
    .map((points) => [sum(points.map(([x]) => x)) / points.length, sum(points.map(([, y]) => y)) / points.length]);
  if (!(side > 0) || cells.length < 3) return undefined;

  const ring = concaveman(cells, 1, side * OPENING);
  const twice = ring.slice(1).map(([x = 0, y = 0], at) => (ring[at]?.[0] ?? 0) * y - (ring[at]?.[1] ?? 0) * x);
  const level = findFloor(cloud, up)?.level ?? quantileSorted(sorted(2), 0.01);
  return {
    area: Math.abs(sum(twice)) / 2,
    outline: ring.slice(1).map(([x = 0, y = 0]): WorldPoint => fromAxes(axes, [x, y, level])),
  };
}
