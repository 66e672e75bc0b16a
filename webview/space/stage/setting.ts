// How a scene stands on the stage: upright, square to its walls, and how far it reaches.
import { cameraAxes } from '../../../src/geometry/cameras';
import type { DrawnPoints } from '../../../src/geometry/drawn-points';
import type { Vec3 } from '../../../src/geometry/space';
import * as vectors from '../../../src/geometry/vectors';
import { sum } from '../../../src/lists';
import type { Scene } from '../scenes';
import { outlinesOf } from './outlines';

const { alongAxes, distance, dot, fromAxes, groundAxes, mean, negate, norm, normalize, pointAt } = vectors;

export interface Setting {
  /** The stage's right, up and toward the viewer, in the world. */
  axes: vectors.Axes;
  /** The corners of what there is to see, along `axes`. */
  least: Vec3;
  most: Vec3;
  span: number;
  /** A sample of it, along `axes`. */
  sample: Vec3[];
}

const SAMPLES = 5000;
/** The share of the points at each end that may be strays, which would make the scene a speck. */
const STRAYS = 0.01;

function sampled(values: ArrayLike<number> = []) {
  const count = values.length / 3;
  const length = Math.min(count, SAMPLES);
  return Array.from({ length }, (_, index) => pointAt(values, Math.floor((index * count) / length)));
}

export function settingOf(scene: Scene, points: DrawnPoints | undefined): Setting {
  const { gravity, shapes } = scene;
  const cameras = shapes.flatMap(({ shape }) => (shape.kind === 'camera' ? [cameraAxes(shape.extrinsics)] : []));
  // Without gravity: people hold a camera more or less level.
  const held = mean(cameras.map(([, down]) => down));
  const up = negate(normalize([gravity, held].find((down) => down && norm(down) > 0) ?? [0, 1, 0]));
  const level = groundAxes(up);
  const normals = sampled(points?.normals);
  const square = turnToWalls(normals.map((normal) => alongAxes(level, normal)));
  const turned = (quarters: number) => {
    const [cos, sin] = [Math.cos(square + (quarters * Math.PI) / 2), Math.sin(square + (quarters * Math.PI) / 2)];
    return measured([fromAxes(level, [cos, sin, 0]), up, fromAxes(level, [sin, -cos, 0])], scene, points);
  };
  const first = turned(0);
  // Shapes alone keep their own forward.
  if (!points) return first;

  // What was measured lies across the pane, and in front. Failing that the room does, with its best seen side behind.
  const lines = shapes.flatMap(({ shape }) => (shape.kind === 'line' && !shape.closed ? [shape.through] : []));
  const ends = lines.flatMap((line) => [...line.slice(0, 1), ...line.slice(-1)]);
  const reach = (axis: 0 | 2) => {
    const along = ends.map((end) => dot(end, first.axes[axis]));
    return ends.length > 0 ? Math.max(...along) - Math.min(...along) : first.most[axis] - first.least[axis];
  };
  const quarters = reach(0) >= reach(2) ? 0 : 1;
  const { axes, least, most } = turned(quarters);
  const nearness = ends.length > 0 ? dot(mean(ends), axes[2]) - (least[2] + most[2]) / 2 : dot(mean(normals), axes[2]);
  return turned(nearness < 0 ? quarters + 2 : quarters);
}

function measured(axes: vectors.Axes, { shapes }: Scene, points: DrawnPoints | undefined): Setting {
  const seen = sampled(points?.positions).map((point) => alongAxes(axes, point));
  const drawn = shapes
    .flatMap(({ shape }) => outlinesOf(shape, 0, axes[1]))
    .flatMap(({ lines, dots = [] }) => [...lines.flat(), ...dots])
    .map((point) => alongAxes(axes, point));
  const rangeOf = (axis: 0 | 1 | 2) => {
    const sorted = (values: number[]) => values.filter(Number.isFinite).sort((a, b) => a - b);
    const cloud = sorted(seen.map((point) => point[axis]));
    const strays = Math.floor(cloud.length * STRAYS);
    const all = sorted([...cloud.slice(strays, cloud.length - strays), ...drawn.map((point) => point[axis])]);
    return [all[0] ?? 0, all.at(-1) ?? 0] as const;
  };
  const [x, y, z] = [rangeOf(0), rangeOf(1), rangeOf(2)];
  const least: Vec3 = [x[0], y[0], z[0]];
  const most: Vec3 = [x[1], y[1], z[1]];
  const isInside = (point: Vec3) =>
    point.every((part, axis) => part >= (least[axis] ?? 0) && part <= (most[axis] ?? 0));
  return { axes, least, most, span: distance(least, most) || 1, sample: [...seen, ...drawn].filter(isInside) };
}

/** The turn about the vertical, within an eighth of a circle, that most walls are square to. */
function turnToWalls(normals: Vec3[]) {
  const total = (wave: (angle: number) => number) =>
    sum(normals.map(([x, y]) => (x * x + y * y) * wave(4 * Math.atan2(y, x))));
  return Math.atan2(total(Math.sin), total(Math.cos)) / 4;
}

/** A round length that gives the floor some 3 to 30 squares across. */
export const gridStepOf = ({ span }: Setting) => 10 ** Math.floor(Math.log10(span / 3));
