import sharp from 'sharp';
import type { StoredFrame } from './views';

const SIDE = 64;
/** In grey levels: more than compression changes a thumbnail's pixel by. */
const NOISE = 4;
/** The share of a picture that people or a screen may change. */
const MOVING = 0.15;

/** Whether every frame shows what the first does, in the same place. */
export async function showsOnePicture(frames: StoredFrame[]) {
  let first: Buffer | undefined;
  for (const { file } of frames) {
    const thumbnail = await sharp(file).resize(SIDE, SIDE, { fit: 'fill' }).greyscale().raw().toBuffer();
    const reference = (first ??= thumbnail);
    const changed = thumbnail.filter((grey, i) => Math.abs(grey - (reference[i] ?? 0)) > NOISE).length;
    if (changed > MOVING * thumbnail.length) return false;
  }
  return true;
}
