// A cloud as the 3D view draws it: one list, of a size that a page can hold.
import { sum } from '../lists';
import type { Cloud, FramePoints } from './cloud';
import { cross, norm, normalize, pointAt, scale, subtract } from './vectors';

const MAX_DRAWN_POINTS = 500_000;

export interface DrawnPoints {
  positions: Float32Array;
  colours: Uint8Array;
  /** Of length 127, toward the side that was seen. Zero where that is not known. */
  normals: Int8Array;
  /** How many the cloud has. More than are here, if it was thinned. */
  total: number;
  /** The usual gap between neighbours on a surface; 0 for a cloud of features. */
  spacing: number;
}

const GOLDEN = (Math.sqrt(5) - 1) / 2;

export function drawnPoints({ dense, frames }: Cloud, most = MAX_DRAWN_POINTS): DrawnPoints {
  const total = sum(frames.map(({ positions }) => positions.length / 3));
  const count = Math.min(total, most);
  const stride = total / count;
  const [positions, colours, normals] = [
    new Float32Array(3 * count),
    new Uint8Array(3 * count),
    new Int8Array(3 * count),
  ];
  const gaps: number[] = [];
  // One from each stride, at a varying place in it: an even step would draw stripes.
  const sourceOf = (drawn: number) => {
    const [first, end] = [Math.floor(drawn * stride), Math.floor((drawn + 1) * stride)];
    return first + Math.floor(((drawn * GOLDEN) % 1) * (end - first));
  };
  let [drawn, start] = [0, 0];
  for (const frame of frames) {
    const surfaceAt = dense ? surfaceOf(frame) : undefined;
    const end = start + frame.positions.length / 3;
    for (; drawn < count && sourceOf(drawn) < end; drawn++) {
      const index = sourceOf(drawn) - start;
      positions.set(pointAt(frame.positions, index), 3 * drawn);
      colours.set(pointAt(frame.colours, index), 3 * drawn);
      const surface = surfaceAt?.(index);
      if (surface) normals.set(surface.normal.map(Math.round), 3 * drawn);
      if (surface && drawn % 97 === 0) gaps.push(surface.gap);
    }
    start = end;
  }
  const spacing = (gaps.sort((a, b) => a - b)[gaps.length >> 1] ?? 0) * Math.sqrt(stride || 1);
  return { positions, colours, normals, total, spacing };
}

/** In steps of the grid. Nearer neighbours would show the noise of the depth more than the slope. */
const REACH = 2;

/** The surface at each point of a frame, from its neighbours in the depth map's grid. */
function surfaceOf({ positions, pixels }: FramePoints) {
  const ranksOf = (axis: number) => {
    const values = [...new Set(pixels.filter((_, index) => index % 2 === axis))].sort((a, b) => a - b);
    const ranks = new Uint16Array(2 ** 16);
    values.forEach((value, rank) => (ranks[value] = rank));
    return { size: values.length, of: (index: number) => ranks[pixels[2 * index + axis] ?? 0] ?? 0 };
  };
  const [columns, rows, count] = [ranksOf(0), ranksOf(1), pixels.length / 2];
  const isGrid = columns.size * rows.size <= 16 * count;
  if (!isGrid) return undefined;
  const grid = new Int32Array(columns.size * rows.size).fill(-1);
  for (let index = 0; index < count; index++) grid[rows.of(index) * columns.size + columns.of(index)] = index;

  return (index: number) => {
    const beside = (right: number, down: number) => {
      const [column, row] = [columns.of(index) + right, rows.of(index) + down];
      const other = column >= 0 && column < columns.size ? (grid[row * columns.size + column] ?? -1) : -1;
      return pointAt(positions, other < 0 ? index : other);
    };
    const across = subtract(beside(REACH, 0), beside(-REACH, 0));
    const down = subtract(beside(0, REACH), beside(0, -REACH));
    // A camera looks along right × down, so this faces it.
    return { normal: scale(normalize(cross(down, across)), 127), gap: norm(across) / (2 * REACH) };
  };
}
