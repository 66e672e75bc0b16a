// Which way is down. People hold a camera without tilting it sideways, and rooms are made of level and upright surfaces.
import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { groupBy, sum } from '../lists';
import { cameraAxes } from './cameras';
import type { FramePoints } from './cloud';
import type { Extrinsics, Vec3 } from './space';
import { cross, dot, flatten, mean, moved, negate, normalize, pointAt, radians, scale, subtract } from './vectors';

/** Of the weighted sum of the vectors' outer products: the direction of least spread, and all three spreads, ascending. */
function leastSpread(vectors: readonly Vec3[], weights?: readonly number[]) {
  const rows: Vec3[] = [0, 1, 2].map((axis) =>
    vectors.reduce<Vec3>((row, vector, i) => moved(row, vector, (vector[axis] ?? 0) * (weights?.[i] ?? 1)), [0, 0, 0]),
  );
  const solved = new EigenvalueDecomposition(new Matrix(rows), { assumeSymmetric: true });
  return { direction: solved.eigenvectorMatrix.getColumn(0) as Vec3, spreads: solved.realEigenvalues as Vec3 };
}

const TILES_ACROSS = 10;
const FEWEST_IN_TILE = 16;
const MOST_IN_TILE = 100;
/** A flat tile's variance across its plane, as a share of that along its narrow side. */
const FLAT = 0.03;

/** The normals of a frame's flat parts. A tile of many points averages away noise that would swamp a pixel's normal. */
function normalsIn({ positions, pixels }: FramePoints) {
  const side = (pixels.reduce((most, value) => Math.max(most, value), 0) + 1) / TILES_ACROSS;
  const tileOf = (i: number) =>
    Math.floor((pixels[2 * i] ?? 0) / side) * TILES_ACROSS + Math.floor((pixels[2 * i + 1] ?? 0) / side);
  return [...groupBy(Array(pixels.length / 2).keys(), tileOf).values()].flatMap((tile) => {
    if (tile.length < FEWEST_IN_TILE) return [];
    const step = Math.ceil(tile.length / MOST_IN_TILE);
    const points = tile.filter((_, i) => i % step === 0).map((i) => pointAt(positions, i));
    const middle = mean(points);
    const { direction, spreads } = leastSpread(points.map((point) => subtract(point, middle)));
    return spreads[0] < FLAT * spreads[1] ? [direction] : [];
  });
}

/** 1 for a surface that is exactly level or upright, falling to 0 at `tolerance` degrees from that. */
function agreement(normal: Vec3, down: Vec3, tolerance: number) {
  const along = dot(normal, down) ** 2;
  return Math.max(0, 1 - Math.min(along, 1 - along) / Math.sin(radians(tolerance)) ** 2) ** 2;
}

/** A camera that never turns leaves its pitch open. It more often looks down than up, and 90 degrees fit as well as 0. */
function bestPitch(right: Vec3, down: Vec3, normals: Vec3[]) {
  const level = normalize(flatten(down, right));
  const candidates = Array.from({ length: 45 }, (_, step) => {
    const pitch = radians(2 * step - 28);
    const guess = moved(scale(level, Math.cos(pitch)), cross(right, level), Math.sin(pitch));
    // A wall at the camera's side fits every pitch.
    const telling = normals.filter((normal) => Math.abs(dot(normal, right)) < 0.9);
    return { guess, support: sum(telling.map((normal) => agreement(normal, guess, 10))) };
  });
  const best = candidates.reduce((a, b) => (b.support > a.support ? b : a));
  return best.support >= 3 ? best.guess : undefined;
}

/** In degrees: how far a camera is from level, as a rule, and the least by which it must turn to tell its pitch. */
const MOST_ROLL = 15;
const LEAST_TURN = 10;
/** A camera's weight beside a tile's. It decides only what the surfaces leave open. */
const CAMERA_WEIGHT = 0.1;

/** A unit vector that points down, or null if neither the cameras nor the surfaces tell. */
export function estimateGravity(cameras: readonly Extrinsics[], frames: readonly FramePoints[]): Vec3 | null {
  const rights = cameras.map((camera) => cameraAxes(camera)[0]);
  const roughly = mean(cameras.map((camera) => cameraAxes(camera)[1]));
  const normals = frames.flatMap(normalsIn);
  const { direction, spreads } = leastSpread(rights);
  const [roll, turn] = [spreads[0] / rights.length, spreads[1] / rights.length];
  if (roll > Math.sin(radians(MOST_ROLL)) ** 2) return null;
  const hasTurned = turn > Math.sin(radians(LEAST_TURN)) ** 2 && turn > 4 * roll;
  let down = hasTurned ? direction : bestPitch(normalize(mean(rights)), roughly, normals);
  if (!down) return null;

  for (const tolerance of [12, 8, 6, 4, 4, 3, 3]) {
    const guess: Vec3 = down;
    // Down lies in an upright surface's plane, and at right angles to a level one's: which is to lie along its normal.
    const weights = normals.map(
      (normal) => agreement(normal, guess, tolerance) * (Math.abs(dot(normal, guess)) > 0.5 ? -1 : 1),
    );
    // The guess itself holds a direction that nothing else does.
    down = leastSpread(
      [...normals, ...rights, guess],
      [...weights, ...rights.map(() => CAMERA_WEIGHT), -1e-3],
    ).direction;
  }
  return dot(down, roughly) < 0 ? negate(down) : down;
}
