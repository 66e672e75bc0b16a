// Depth and cameras describe a picture as its file has it, and sampling may have turned or stretched that.
import sharp from 'sharp';
import type { Size } from '../../geometry/depth';

/** `turns` are the clockwise quarters by which sampling turned it; undefined if it was mirrored, which no camera does. */
type Stored = Size & { turns: number | undefined };

const EXIF_TURNS: Partial<Record<number, number>> = { 1: 0, 6: 1, 3: 2, 8: 3 };

const isShapedLike = (a: Size, b: Size) => Math.abs(Math.log(a.width / a.height / (b.width / b.height))) < 0.1;

/** The turns that bring what was measured at this size onto the frame. It may be upright already, if its shape is. */
export function turnsFor(measured: Size, stored: Stored, frame: Size) {
  if (isShapedLike(measured, stored)) return stored.turns;
  return isShapedLike(measured, frame) ? 0 : undefined;
}

async function streamOf(video: string): Promise<Stored> {
  const [{ Demuxer }, { storedShapeOf }] = await Promise.all([import('../media/demuxer'), import('../media/filters')]);
  const demuxer = new Demuxer(video);
  const stored = storedShapeOf(demuxer.stream);
  demuxer.close();
  // No shape tells a half turn, and FFmpeg extracts frames upright.
  return stored.turns === 2 ? { ...stored, turns: 0 } : stored;
}

/** Tells how each frame's picture is stored. `video` is given if the files lie beside one. */
export async function storageOf(video: string | undefined) {
  const stream = video === undefined ? undefined : await streamOf(video);
  return async (picture: string | undefined, frame: Size): Promise<Stored> => {
    if (picture === undefined) return stream ?? { width: frame.width, height: frame.height, turns: 0 };
    const { width, height, orientation = 1 } = await sharp(picture).metadata();
    return { width, height, turns: stream ? turnsFor({ width, height }, stream, frame) : EXIF_TURNS[orientation] };
  };
}
