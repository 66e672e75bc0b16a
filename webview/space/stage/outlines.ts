// Each kind of shape as lines, faces, dots and words, in the world's coordinates.
import { cameraCenter, fromCamera, unproject } from '../../../src/geometry/cameras';
import type { Vec3 } from '../../../src/geometry/space';
import * as vectors from '../../../src/geometry/vectors';
import type { Shape } from '../../../src/graph/figures';

const { add, angleBetween, cross, distance, dot, flatten, fromAxes, mean, moved, norm, normalize, radians, subtract } =
  vectors;

export interface Outline {
  /** Its class in the style sheet. */
  look: string;
  lines: Vec3[][];
  faces?: Vec3[][];
  dots?: Vec3[];
  label?: { text: string | undefined; at: Vec3; isCentred?: boolean };
}

type Of<Kind> = Extract<Shape, { kind: Kind }>;

/** `span` is the size of the scene, for what has no size of its own. */
export function outlinesOf(shape: Shape, span: number, up: Vec3): Outline[] {
  switch (shape.kind) {
    case 'camera':
      return [camera(shape, span / 60)];
    case 'point':
      return [{ look: 'point', lines: [], dots: [shape.at], label: { text: shape.label, at: shape.at } }];
    case 'box':
      return [box(shape, up)];
    case 'line':
      return shape.through.length > 0 ? [line(shape)] : [];
    case 'angle':
      return [angle(shape, up)];
    case 'axes':
      return axes(shape, span / 8);
  }
}

const closed = (corners: Vec3[]) => [...corners, ...corners.slice(0, 1)];
const AROUND = [
  [-1, -1],
  [1, -1],
  [1, 1],
  [-1, 1],
] as const;

export function camera({ extrinsics, intrinsics }: Of<'camera'>, depth: number): Outline {
  const [[, , cx], [, , cy]] = intrinsics;
  const center = cameraCenter(extrinsics);
  const corners = AROUND.map(([x, y]) =>
    fromCamera(extrinsics, unproject(intrinsics, cx + x * cx, cy + y * cy, depth)),
  );
  return { look: 'camera', lines: [closed(corners), ...corners.map((corner) => [center, corner])], faces: [corners] };
}

function box({ center, size: [width, depth, height], axes, label }: Of<'box'>, up: Vec3): Outline {
  const corner = (x: number, y: number, z: number) =>
    add(center, fromAxes(axes, [(x * width) / 2, (y * depth) / 2, (z * height) / 2]));
  const faces = [-1, 1].flatMap((side) => [
    AROUND.map(([a, b]) => corner(side, a, b)),
    AROUND.map(([a, b]) => corner(a, side, b)),
    AROUND.map(([a, b]) => corner(a, b, side)),
  ]);
  const top = Math.max(...faces.flat().map((point) => dot(subtract(point, center), up)));
  return { look: 'extent', lines: faces.map(closed), faces, label: { text: label, at: moved(center, up, top) } };
}

function line({ through, closed: isClosed, label: text }: Of<'line'>): Outline {
  if (isClosed) return { look: 'area', lines: [closed(through)], faces: [through], label: { text, at: mean(through) } };
  const middle = through.slice((through.length - 1) >> 1, (through.length >> 1) + 1);
  const ends = [...through.slice(0, 1), ...through.slice(-1)];
  return { look: 'measure', lines: [through], dots: ends, label: { text, at: mean(middle) } };
}

const ARC_STEPS = 24;

function angle({ vertex, from, to, label }: Of<'angle'>, up: Vec3): Outline {
  const [first, second] = [normalize(subtract(from, vertex)), normalize(subtract(to, vertex))];
  const aside = flatten(second, first);
  // A straight angle lies in any plane, so it is laid on the ground.
  const across = normalize(norm(aside) > 1e-6 ? aside : cross(up, first));
  const radius = 0.4 * Math.min(distance(vertex, from), distance(vertex, to));
  const along = (share: number) => {
    const turn = share * radians(angleBetween(first, second));
    return moved(moved(vertex, first, radius * Math.cos(turn)), across, radius * Math.sin(turn));
  };
  const arc = Array.from({ length: ARC_STEPS + 1 }, (_, step) => along(step / ARC_STEPS));
  return {
    look: 'measure',
    lines: [[from, vertex, to], arc],
    faces: [[vertex, ...arc]],
    dots: [from, vertex, to],
    label: { text: label, at: along(0.5) },
  };
}

function axes({ origin, axes: [x, y, z], names, label }: Of<'axes'>, length: number): Outline[] {
  const arrow = (direction: Vec3, side: Vec3, index: number): Outline => {
    const [tip, neck] = [moved(origin, direction, length), moved(origin, direction, 0.84 * length)];
    const barbs = [moved(neck, side, 0.07 * length), tip, moved(neck, side, -0.07 * length)];
    return {
      look: `axis axis-${index}`,
      lines: [[origin, tip], barbs],
      label: { text: names[index], at: moved(origin, direction, 1.3 * length), isCentred: true },
    };
  };
  const base = { look: 'point', lines: [], dots: [origin], label: { text: label, at: origin } };
  return [arrow(x, y, 0), arrow(y, x, 1), arrow(z, x, 2), base];
}
