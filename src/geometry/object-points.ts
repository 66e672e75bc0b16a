// Which of the points in a detection's box are the object's, and which are background.
import { median } from 'simple-statistics';
import { sum } from '../lists';
import { thinned } from './boxes';
import { fromCamera, toCamera, unproject } from './cameras';
import type { FramePoints } from './cloud';
import type { Floor } from './floor';
import { Patch, type Cell, type Rectangle, type View } from './patch';
import type { Vec3 } from './space';
import { cross, dot, normalize, pointAt, subtract, type WorldPoint } from './vectors';

/** Fewer points than this place nothing. */
const FEWEST = 3;

function indicesIn({ pixels }: FramePoints, [x0, y0, x1, y1]: Rectangle) {
  const indices: number[] = [];
  for (let at = 0; at < pixels.length / 2; at++) {
    const x = pixels[2 * at] ?? NaN;
    const y = pixels[2 * at + 1] ?? NaN;
    if (x >= x0 && x <= x1 && y >= y0 && y <= y1) indices.push(at);
  }
  return indices;
}

/** Background and all, evenly thinned. */
export const pointsInRectangle = ({ points }: View, box: Rectangle): WorldPoint[] =>
  thinned(indicesIn(points, box), 1000).map((at) => pointAt(points.positions, at));

/** What is known of the scene. Without `up`, only jumps in depth part an object from its background. */
export interface Setting {
  dense: boolean;
  up?: Vec3 | undefined;
  floor?: Floor | undefined;
}

/** Points that span the object in a box of a frame. Empty if the box holds too few to tell. */
export function objectPoints(view: View, [x0, y0, x1, y1]: Rectangle, setting: Setting): WorldPoint[] {
  const box = [Math.max(x0, 0), Math.max(y0, 0), Math.min(x1, view.width), Math.min(y1, view.height)] as const;
  if (box[0] >= box[2] || box[1] >= box[3] || view.points.pixels.length === 0) return [];
  return setting.dense ? fromDepth(view, box, setting) : fromFeatures(view, box);
}

/** How far from a plane, as a share of its depth, a point of it may lie. */
const FLATNESS = 0.012;
/** An object spans at least this share of its box, or else it is flush with what surrounds it, as a door is. */
const SPAN = 0.3;

function fromDepth(view: View, box: Rectangle, { up, floor }: Setting) {
  const patch = new Patch(view, box);
  const above = patch.cells.filter(({ point }) => !up || !floor || dot(point, up) > floor.level + floor.thickness);
  // Each try takes less for background. The last finds a rug.
  for (const cells of [up ? withoutPlanes(patch, above, up) : [], above, patch.cells]) {
    const object = likeliest(patch.surfaces(cells), box, view);
    if (object.length >= FEWEST && (cells === patch.cells || spanOf(object, box) >= SPAN))
      return object.map(({ point }) => point);
  }
  return [];
}

/** Without the walls and the table tops that run into the box from around it. */
function withoutPlanes(patch: Patch, cells: readonly Cell[], up: Vec3) {
  const around = thinned(
    cells.filter(({ inside }) => !inside),
    80,
  );
  let [rest, unexplained] = [cells, around];
  for (let planes = 0; planes < 3; planes++) {
    const { holds, count } = widestPlane(unexplained, up);
    if (count < Math.max(around.length * 0.15, 6)) break;
    // The same plane may slice the object further on, as a table's top does a chair's back.
    const reaching = patch.surfaces(rest.filter(holds)).filter((surface) => surface.some(({ inside }) => !inside));
    const background = new Set(reaching.flat());
    rest = rest.filter((cell) => !background.has(cell));
    unexplained = unexplained.filter((cell) => !holds(cell));
  }
  return rest;
}

/** The level or upright plane that holds most of the cells, among a fixed choice, so that the result never varies. */
function widestPlane(cells: readonly Cell[], up: Vec3) {
  let best = { holds: (_: Cell) => false, count: 0 };
  thinned(cells, 10).forEach(({ point }, at, chosen) => {
    const walls = [1, 3].map((skip) => cross(subtract(chosen[(at + skip) % chosen.length]?.point ?? point, point), up));
    for (const normal of [up, ...walls.filter((wall) => wall.some(Boolean)).map(normalize)]) {
      const offset = dot(normal, point);
      const holds = (cell: Cell) => Math.abs(dot(normal, cell.point) - offset) < FLATNESS * cell.depth;
      const count = cells.filter(holds).length;
      if (count > best.count) best = { holds, count };
    }
  });
  return best;
}

/** The share of the box that the cells' own bounding box covers. */
function spanOf(cells: readonly Cell[], [x0, y0, x1, y1]: Rectangle) {
  let [left, top, right, bottom] = [x1, y1, x0, y0];
  for (const { x, y } of cells) {
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x);
    bottom = Math.max(bottom, y);
  }
  return ((right - left + 1) * (bottom - top + 1)) / ((x1 - x0 + 1) * (y1 - y0 + 1));
}

/** A detector's box is tight, so the object is the surface that fills it and ends there, with the loose parts beside it. */
function likeliest(surfaces: readonly Cell[][], box: Rectangle, { intrinsics }: View) {
  const parts = surfaces.flatMap((surface) => {
    const cells = surface.filter(({ inside }) => inside);
    if (cells.length < FEWEST) return [];
    const enclosed = cells.length / surface.length;
    const depth = median(thinned(cells, 31).map((cell) => cell.depth));
    return { cells, enclosed, depth, score: spanOf(cells, box) * enclosed ** 3 * cells.length ** 0.25 };
  });
  const [main, ...others] = parts.sort((a, b) => b.score - a.score);
  if (!main) return [];
  const reach = (Math.min(box[2] - box[0], box[3] - box[1]) / intrinsics[0][0]) * main.depth * 0.6;
  const loose = others.filter(({ enclosed, depth }) => enclosed > 0.9 && Math.abs(depth - main.depth) < reach);
  return main.cells.concat(...loose.map(({ cells }) => cells));
}

/** Features within this ratio of depth may be of one object. */
const LAYER = 1.3;

/**
 * Matched features mark an object's texture and not its outline, so they give only its depth: that of the layer which
 * is nearest to the middle of the box. The box at that depth gives the rest, taken to be half as deep as it is across.
 */
function fromFeatures({ points, extrinsics, intrinsics }: View, box: Rectangle) {
  const [x0, y0, x1, y1] = box;
  const centrality = (value = 0, low: number, high: number) => 1.2 - Math.abs((2 * (value - low)) / (high - low) - 1);
  const features = thinned(indicesIn(points, box), 150)
    .map((at) => ({
      depth: toCamera(extrinsics, pointAt(points.positions, at))[2],
      weight: centrality(points.pixels[2 * at], x0, x1) * centrality(points.pixels[2 * at + 1], y0, y1),
    }))
    .filter(({ depth }) => depth > 0);
  const [layer] = features
    .map(({ depth: near }) => features.filter(({ depth }) => depth >= near && depth <= near * LAYER))
    .filter((members) => members.length >= FEWEST)
    // Background shows through and around an object, and is seldom in front of it.
    .map((members) => ({ members, weight: sum(members.map(({ weight, depth }) => weight / depth)) }))
    .sort((a, b) => b.weight - a.weight);
  if (!layer) return [];

  const depth = median(layer.members.map((feature) => feature.depth));
  const half = (Math.min(x1 - x0, y1 - y0) / intrinsics[0][0]) * (depth / 4);
  const corners = [x0, x1].flatMap((x) => [y0, y1].map((y) => unproject(intrinsics, x, y, depth)));
  return corners.flatMap(([x, y, z]) => [-half, half].map((shift) => fromCamera(extrinsics, [x, y, z + shift])));
}
