// A long walk is placed a few frames at a time, and each window is joined to the last by the frames that they share.
import { median } from 'simple-statistics';
import { fromCamera, toCamera, unproject } from '../../../geometry/cameras';
import { gridOver, isKnown, pixelShowing, shotOf, type Shot } from '../../../geometry/depth';
import { carryCamera, carryPoint, carryPoints, fitRobustly, type Similarity } from '../../../geometry/similarity';
import type { WorldPoint } from '../../../geometry/vectors';
import { evenlySpaced } from '../../../lists';
import type { StoredFrame } from '../views';
import type { Prediction } from './depth-anything';

const SHARED = 3;

/** As few windows of this size as share three items or more with their neighbours. */
export function windowsOf<T>(items: readonly T[], size: number) {
  const beyond = Math.max(items.length - size, 0);
  return evenlySpaced(beyond + 1, 1 + Math.ceil(beyond / (size - SHARED))).map((start) =>
    items.slice(start, start + size),
  );
}

export interface Placed {
  frame: StoredFrame;
  shot: Shot;
  /** The point at each pixel of a grid that all frames share, where its depth is known. */
  marks: (WorldPoint | undefined)[];
}

export function placed(frame: StoredFrame, { depth, extrinsics, intrinsics }: Prediction, budget: number): Placed {
  const marks = gridOver(depth).map(([x, y]) => {
    const value = depth.values[y * depth.width + x] ?? 0;
    return isKnown(value) ? fromCamera(extrinsics, unproject(intrinsics, x, y, value)) : undefined;
  });
  return { frame, shot: shotOf(depth, extrinsics, intrinsics, budget), marks };
}

export const depthIn = ({ shot }: Placed, point: WorldPoint) => toCamera(shot.extrinsics, point)[2];

const carried = (by: Similarity, { frame, shot, marks }: Placed): Placed => ({
  frame,
  shot: { ...shot, extrinsics: carryCamera(by, shot.extrinsics), positions: carryPoints(by, shot.positions) },
  marks: marks.map((mark) => mark && carryPoint(by, mark)),
});

const FEWEST_MATCHES = 50;
/** As a share of depth: how far apart two windows may leave the same point, as a rule. */
const MOST_ERROR = 0.25;

/** The window in the world of the last one, unless the two disagree on the frames that they share. */
export function joinedTo(last: readonly Placed[], window: readonly Placed[]) {
  const pairs = window.flatMap((one) => {
    const known = last.find(({ frame }) => frame === one.frame);
    return one.marks.flatMap((from, i) => {
      const to = known?.marks[i];
      return known && from && to ? { from, to, depths: [depthIn(one, from), depthIn(known, to)] as const } : [];
    });
  });
  if (pairs.length < FEWEST_MATCHES) return undefined;
  // Errors grow with depth. Weighing by one window's depth alone would favour its errors towards the camera.
  const ratio = median(pairs.map(({ depths: [from, to] }) => to / from));
  const { fit, error } = fitRobustly(
    pairs.map(({ from, to, depths }) => ({ from, to, weight: 1 / (ratio * depths[0] * depths[1]) })),
  );
  return error < MOST_ERROR ? window.map((one) => carried(fit, one)) : undefined;
}

const LEAST_OVERLAP = 0.03;

/** Whether some of one frame's points are in the other's view. */
export function overlaps({ marks }: Placed, { shot }: Placed) {
  const some = marks.filter((mark, i): mark is WorldPoint => mark !== undefined && i % 7 === 0);
  return some.filter((mark) => pixelShowing(shot, mark)).length > LEAST_OVERLAP * some.length;
}
