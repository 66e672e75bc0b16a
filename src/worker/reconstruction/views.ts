import sharp from 'sharp';
import type { Frame } from '../../frame';
import { quarterTurned, resizedIntrinsics, resizedPixel, type Shot, type Size } from '../../geometry/depth';
import type { View } from '../../operations/reconstruction/source';
import { decode } from '../perception/images';

/** A sampled frame and the path of its blob. */
export interface StoredFrame extends Frame {
  file: string;
}

const CLOUD_POINTS = 500_000;
const MOST_IN_FRAME = 80_000;

/** How many points each frame of a dense cloud gets. */
export const pointsPerFrame = (frames: number) => Math.min(CLOUD_POINTS / frames, MOST_IN_FRAME);

/** Clockwise quarter turns, by EXIF orientation. The others mirror the picture, which no camera does. */
const TURNS: Partial<Record<number, number>> = { 1: 0, 6: 1, 3: 2, 8: 3 };

type Stored = Size & { turns: number | undefined };

/** The size of a frame's picture as its file has it, and by how many quarters sampling turned it. */
export async function storedAs(picture: string | undefined, frame: Size): Promise<Stored> {
  if (picture === undefined) return { width: frame.width, height: frame.height, turns: 0 };
  const { width, height, orientation = 1 } = await sharp(picture).metadata();
  return { width, height, turns: TURNS[orientation] };
}

/** The turns that bring what was measured at this size onto the frame. It may be upright already, if its shape is. */
export function turnsFor(measured: Size, stored: Stored, frame: Size) {
  const fits = (other: Size) =>
    Math.abs(Math.log(measured.width / measured.height / (other.width / other.height))) < 0.1;
  if (fits(stored)) return stored.turns;
  return fits(frame) ? 0 : undefined;
}

/** Brings a shot into the pixels of the sampled frame, and takes its points' colours from there. */
export async function viewOf(frame: StoredFrame, shot: Shot, turns = 0): Promise<View> {
  if (turns > 0) return viewOf(frame, quarterTurned(shot), turns - 1);
  const { width, height, data } = await decode(frame.file);
  const pixels = new Uint16Array(shot.pixels.length);
  const colours = new Uint8Array(shot.positions.length);
  const inFrame = (at: number | undefined, from: number, to: number) =>
    Math.min(Math.max(Math.round(resizedPixel(at ?? 0, to / from)), 0), to - 1);
  for (let i = 0; 2 * i < pixels.length; i++) {
    const x = (pixels[2 * i] = inFrame(shot.pixels[2 * i], shot.width, width));
    const y = (pixels[2 * i + 1] = inFrame(shot.pixels[2 * i + 1], shot.height, height));
    for (let channel = 0; channel < 3; channel++) colours[3 * i + channel] = data[3 * (y * width + x) + channel] ?? 0;
  }
  const { extrinsics, positions } = shot;
  return {
    frame: frame.id,
    extrinsics,
    intrinsics: resizedIntrinsics(shot.intrinsics, shot, frame),
    positions,
    pixels,
    colours,
  };
}
