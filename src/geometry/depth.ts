// From a depth map to points.
import { median } from 'simple-statistics';
import { fromCamera, project, toCamera, unproject } from './cameras';
import type { Extrinsics, Intrinsics } from './space';
import { radians, type WorldPoint } from './vectors';

export interface Size {
  width: number;
  height: number;
}

/** Row by row, along the camera's axis. Anything but a positive number is unknown. */
export interface DepthMap extends Size {
  values: Float32Array;
}

/** A camera, and what it saw, in the pixels of a picture of this size. Pixel centres are at whole numbers. */
export interface Shot extends Size {
  extrinsics: Extrinsics;
  intrinsics: Intrinsics;
  /** x, y, z in the world. */
  positions: Float32Array;
  /** x, y for each of the positions. */
  pixels: Float32Array;
}

/** The pixel that shows a point, if it is in the camera's view. */
export function pixelShowing(
  { extrinsics, intrinsics, width, height }: Omit<Shot, 'positions' | 'pixels'>,
  point: WorldPoint,
) {
  const inCamera = toCamera(extrinsics, point);
  const [x, y] = project(intrinsics, inCamera);
  return inCamera[2] > 0 && x >= 0 && x < width && y >= 0 && y < height ? { x, y } : undefined;
}

/** Where a pixel's coordinate goes when its side of the picture grows by `factor`. */
export const resizedPixel = (at: number, factor: number) => (at + 0.5) * factor - 0.5;

export function resizedIntrinsics([[fx, , cx], [, fy, cy]]: Intrinsics, from: Size, to: Size): Intrinsics {
  const [x, y] = [to.width / from.width, to.height / from.height];
  return [
    [fx * x, 0, resizedPixel(cx, x)],
    [0, fy * y, resizedPixel(cy, y)],
    [0, 0, 1],
  ];
}

/** A surface that slants from the view by more than 85 degrees is taken to be the gap between two others. */
const STEEPEST = Math.tan(radians(85));
/** Noise must not pass for such a gap: a step is allowed this many times the map's usual one. */
const NOISE_ALLOWANCE = 4;

export const isKnown = (depth: number) => depth > 0 && depth < Infinity;

const GRID = 48;

/** Pixels that are spread evenly over a picture: enough for a fit. */
export const gridOver = ({ width, height }: Size) =>
  Array.from({ length: GRID * GRID }, (_, i) => {
    const along = (cell: number, length: number) => Math.floor(((cell + 0.5) * length) / GRID);
    return [along(i % GRID, width), along(Math.floor(i / GRID), height)] as const;
  });

/** About `budget` points on a grid, without the pixels at the edges of things, whose depth blends near and far. */
export function shotOf(map: DepthMap, extrinsics: Extrinsics, intrinsics: Intrinsics, budget: number): Shot {
  const { width, height, values } = map;
  const at = (x: number, y: number) => (x >= 0 && x < width ? (values[y * width + x] ?? 0) : 0);
  let known = 0;
  for (let i = 0; i < values.length; i++) if (isKnown(values[i] ?? 0)) known++;
  const spacing = Math.max(1, Math.sqrt(known / budget));

  const grid = [];
  for (let row = spacing / 2; row < height; row += spacing) {
    for (let column = spacing / 2; column < width; column += spacing) {
      const [x, y] = [Math.floor(column), Math.floor(row)];
      const depth = at(x, y);
      if (!isKnown(depth)) continue;
      const stepTo = (other: number) => (isKnown(other) ? Math.abs(other - depth) / depth : 0);
      const step = Math.max(stepTo(at(x - 1, y)), stepTo(at(x + 1, y)), stepTo(at(x, y - 1)), stepTo(at(x, y + 1)));
      grid.push({ x, y, depth, step });
    }
  }
  const usual = grid.length > 0 ? median(grid.map(({ step }) => step)) : 0;
  const limit = Math.max(STEEPEST / intrinsics[0][0], NOISE_ALLOWANCE * usual);
  const kept = grid.filter(({ step }) => step <= limit);

  const [positions, pixels] = [new Float32Array(3 * kept.length), new Float32Array(2 * kept.length)];
  kept.forEach(({ x, y, depth }, i) => {
    positions.set(fromCamera(extrinsics, unproject(intrinsics, x, y, depth)), 3 * i);
    pixels.set([x, y], 2 * i);
  });
  return { width, height, extrinsics, intrinsics, positions, pixels };
}

/** The same shot, had its picture been turned a quarter clockwise. */
export function quarterTurned({ width, height, extrinsics, intrinsics, positions, pixels }: Shot): Shot {
  const [right, down, forward] = extrinsics;
  const [[fx, , cx], [, fy, cy]] = intrinsics;
  return {
    width: height,
    height: width,
    extrinsics: [[-down[0], -down[1], -down[2], -down[3]], right, forward],
    intrinsics: [
      [fy, 0, height - 1 - cy],
      [0, fx, cx],
      [0, 0, 1],
    ],
    positions,
    pixels: pixels.map((_, i) => (i % 2 === 0 ? height - 1 - (pixels[i + 1] ?? 0) : (pixels[i - 1] ?? 0))),
  };
}
