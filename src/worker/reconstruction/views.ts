import type { Frame } from '../../frame';
import { quarterTurned, resizedIntrinsics, resizedPixel, type Shot } from '../../geometry/depth';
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
