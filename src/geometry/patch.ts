// A box of a depth map and its surroundings, as a coarse grid whose neighbouring cells can be joined into surfaces.
import { cameraAxes, toCamera } from './cameras';
import type { FramePoints } from './cloud';
import type { Extrinsics, Intrinsics, Vec3 } from './space';
import { dot, pointAt, type WorldPoint } from './vectors';

/** x0, y0, x1, y1 in pixels. */
export type Rectangle = readonly [number, number, number, number];

/** One frame's points, and the camera that saw them. */
export interface View {
  points: FramePoints;
  extrinsics: Extrinsics;
  intrinsics: Intrinsics;
  width: number;
  height: number;
}

export interface Cell {
  /** Its place in the grid. */
  index: number;
  point: WorldPoint;
  x: number;
  y: number;
  depth: number;
  /** Along `up`; NaN if that is unknown. */
  level: number;
  /** In the box, rather than around it. */
  inside: boolean;
}

/** About how many cells cover the box. */
const CELLS = 700;
/** Of each side of the box, how much is looked at beyond it. */
const SURROUND = 0.15;
/** How many cells' widths a surface may recede from one cell to the next. A level one is often seen at a glance. */
const [SLOPE, LEVEL_SLOPE] = [1.5, 8];
/** As a share of depth. */
const NOISE = 0.015;

export class Patch {
  readonly cells: Cell[] = [];
  private readonly grid: (Cell | undefined)[];
  private readonly neighbours: number[];
  /** A cell's width, as a share of its depth. */
  private readonly width: number;

  constructor(
    { points: { positions, pixels }, extrinsics, intrinsics, width, height }: View,
    box: Rectangle,
    up: Vec3 | undefined,
  ) {
    const [x0, y0, x1, y1] = box;
    const count = pixels.length / 2;
    // A cell narrower than the points' spacing would leave gaps in every surface.
    const size = Math.max(Math.sqrt(((x1 - x0) * (y1 - y0)) / CELLS), Math.ceil(Math.sqrt((width * height) / count)));
    const [padX, padY] = [Math.max((x1 - x0) * SURROUND, 2 * size), Math.max((y1 - y0) * SURROUND, 2 * size)];
    const [left, top, right, bottom] = [x0 - padX, y0 - padY, x1 + padX, y1 + padY];
    // One column stays empty, so that no row's end neighbours the next row's start.
    const columns = Math.floor((right - left) / size) + 2;
    const total = columns * (Math.floor((bottom - top) / size) + 1);

    // Each cell keeps its nearest point, which saves thin legs and the object's own edge.
    const nearest = new Int32Array(total).fill(-1);
    const depths = new Float64Array(total).fill(Infinity);
    const [ax, ay, az] = cameraAxes(extrinsics)[2];
    const origin = toCamera(extrinsics, [0, 0, 0])[2];
    for (let at = 0; at < count; at++) {
      const y = pixels[2 * at + 1] ?? NaN;
      if (y < top || y > bottom) continue;
      const x = pixels[2 * at] ?? NaN;
      if (x < left || x > right) continue;
      const depth =
        ax * (positions[3 * at] ?? 0) + ay * (positions[3 * at + 1] ?? 0) + az * (positions[3 * at + 2] ?? 0) + origin;
      const index = Math.floor((y - top) / size) * columns + Math.floor((x - left) / size);
      if (depth > 0 && depth < (depths[index] ?? 0)) {
        depths[index] = depth;
        nearest[index] = at;
      }
    }

    this.grid = new Array<Cell | undefined>(total).fill(undefined);
    nearest.forEach((at, index) => {
      if (at < 0) return;
      const x = pixels[2 * at] ?? NaN;
      const y = pixels[2 * at + 1] ?? NaN;
      const inside = x >= x0 && x <= x1 && y >= y0 && y <= y1;
      const point = pointAt(positions, at);
      const cell = { index, point, level: up ? dot(point, up) : NaN, x, y, depth: depths[index] ?? NaN, inside };
      this.cells.push(cell);
      this.grid[index] = cell;
    });
    this.neighbours = [1, columns - 1, columns, columns + 1].flatMap((offset) => [offset, -offset]);
    this.width = size / intrinsics[0][0];
  }

  private areJoined(a: Cell, b: Cell) {
    const depth = Math.min(a.depth, b.depth);
    const isLevel = Math.abs(a.level - b.level) < (depth * this.width) / 3;
    return Math.abs(a.depth - b.depth) <= depth * ((isLevel ? LEVEL_SLOPE : SLOPE) * this.width + NOISE);
  }

  without(cells: readonly Cell[], groups: readonly { cells: Cell[] }[]) {
    const taken = new Uint8Array(this.grid.length);
    for (const group of groups) for (const { index } of group.cells) taken[index] = 1;
    return cells.filter(({ index }) => !taken[index]);
  }

  /** These cells, in groups that hang together with no jump in depth. */
  surfaces(cells: readonly Cell[]) {
    const open = new Uint8Array(this.grid.length);
    for (const { index } of cells) open[index] = 1;
    const surfaces: Cell[][] = [];
    for (const seed of cells) {
      if (!open[seed.index]) continue;
      open[seed.index] = 0;
      const surface = [seed];
      for (const cell of surface) {
        for (const offset of this.neighbours) {
          const at = cell.index + offset;
          const next = at >= 0 && at < open.length && open[at] === 1 ? this.grid[at] : undefined;
          if (!next || !this.areJoined(cell, next)) continue;
          open[at] = 0;
          surface.push(next);
        }
      }
      surfaces.push(surface);
    }
    return surfaces;
  }
}
