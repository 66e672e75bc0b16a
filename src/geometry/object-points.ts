// Which of the points in a detection's box are the object's, and which are background.
import { median } from 'simple-statistics';
import { sum, thinned } from '../lists';
import { cameraCenter, fromCamera, toCamera, unproject } from './cameras';
import type { FramePoints } from './cloud';
import type { Floor } from './floor';
import { Patch, type Cell, type Rectangle, type View } from './patch';
import { FLATNESS, planesAround } from './planes';
import type { Vec3 } from './space';
import { pointAt, type WorldPoint } from './vectors';

/** Fewer points than this place nothing. */
const FEWEST = 3;

function indicesWithin({ pixels }: FramePoints, [x0, y0, x1, y1]: Rectangle) {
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
  thinned(indicesWithin(points, box), 1000).map((at) => pointAt(points.positions, at));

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

/** What spans less of its box than this, both across and down, may be only a piece of the object or an intruder. */
const MOST = 0.7;
/** A surface with this share of its cells in the box ends there. */
const ENCLOSED = 0.9;

function fromDepth(view: View, box: Rectangle, { up, floor }: Setting) {
  const patch = new Patch(view, box, up);
  const above = patch.cells.filter(({ level }) => !floor || level > floor.level + floor.thickness);
  const planes = up ? planesAround(patch, above, up, cameraCenter(view.extrinsics)) : [];
  // An object may be flush with a wall as a door is, with a table as a book is, or with the floor as a rug is.
  const tries = [planes, planes.filter(({ isLevel }) => isLevel), [], undefined];
  let best: ReturnType<typeof likeliest>;
  for (const background of tries) {
    const cells = background ? patch.without(above, background) : patch.cells;
    const next = likeliest(patch.surfaces(cells), box, view);
    // Or the little that was found is all that shows of it, behind what this try let in.
    if (best && next && next.depth < best.depth * (1 - FLATNESS) && next.enclosed < ENCLOSED) break;
    best = next ?? best;
    if (best && Math.max(...best.span) >= MOST) break;
  }
  return best?.cells.map(({ point }) => point) ?? [];
}

/** The shares of the box's width and height that the cells span. */
function spanOf(cells: readonly Cell[], [x0, y0, x1, y1]: Rectangle) {
  let [left, top, right, bottom] = [x1, y1, x0, y0];
  for (const { x, y } of cells) {
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x);
    bottom = Math.max(bottom, y);
  }
  return [(right - left + 1) / (x1 - x0 + 1), (bottom - top + 1) / (y1 - y0 + 1)] as const;
}

/** A detector's box is tight, so the object is what fills it and ends there: one surface, or parts at one depth. */
function likeliest(surfaces: readonly Cell[][], box: Rectangle, { intrinsics }: View) {
  const parts = surfaces.flatMap((surface) => {
    const cells = surface.filter(({ inside }) => inside);
    if (cells.length < FEWEST) return [];
    const depth = median(thinned(cells, 31).map((cell) => cell.depth));
    return { cells, depth, enclosed: cells.length / surface.length };
  });
  const across = Math.min(box[2] - box[0], box[3] - box[1]) / intrinsics[0][0];
  return parts
    .map((main) => {
      const isBeside = ({ enclosed, depth }: typeof main) =>
        enclosed > ENCLOSED && Math.abs(depth / main.depth - 1) < 0.6 * across;
      const others =
        Math.min(...spanOf(main.cells, box)) < MOST ? parts.filter((part) => part !== main && isBeside(part)) : [];
      const cells = main.cells.concat(...others.map((part) => part.cells));
      const span = spanOf(cells, box);
      return { ...main, cells, span, score: span[0] * span[1] * main.enclosed ** 3 * main.cells.length ** 0.25 };
    })
    .sort((a, b) => b.score - a.score)[0];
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
  const features = thinned(indicesWithin(points, box), 150)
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
