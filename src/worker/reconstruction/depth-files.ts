// Frames whose cameras are known, and whose depth is in a file.
import sharp from 'sharp';
import { resizedIntrinsics, shotOf, type DepthMap, type Size } from '../../geometry/depth';
import type { Extrinsics, Intrinsics } from '../../geometry/space';
import type { Fault, View } from '../../operations/reconstruction/source';
import { storageOf, turnsFor } from './stored';
import { pointsPerFrame, viewOf, type StoredFrame } from './views';

export interface PosedFrame {
  frame: StoredFrame;
  extrinsics: Extrinsics;
  intrinsics: Intrinsics;
  /** Unless it is given: the size of the picture, the depth map or the frame, as the principal point tells. */
  intrinsicsFor?: Size;
  /** The picture that the camera describes. */
  picture: string | undefined;
  /** A PNG of 16 bits. */
  depth: string | undefined;
}

const MOST_PIXELS = 50e6;

async function readDepth(file: string | undefined, step: number): Promise<DepthMap | string> {
  if (file === undefined) return 'No depth map, so no points';
  try {
    const image = sharp(file, { limitInputPixels: MOST_PIXELS, ignoreIcc: true });
    const { width, height, space, format } = await image.metadata();
    if (space !== 'grey16' || format !== 'png') return 'The depth map is not a grey PNG of 16 bits, so no points';
    const bytes = await image.toColourspace('grey16').extractChannel(0).raw({ depth: 'ushort' }).toBuffer();
    const steps = new Uint16Array(new Uint8Array(bytes).buffer);
    const values = new Float32Array(steps.length);
    // Sensors write the largest number for what is out of range.
    for (let i = 0; i < steps.length; i++) values[i] = steps[i] === 0xffff ? 0 : (steps[i] ?? 0) * step;
    return { width, height, values };
  } catch {
    return 'The depth map cannot be read, so no points';
  }
}

/** The size that the intrinsics were written for: the one that has the principal point nearest to its middle. */
function sizeFor([[, , cx], [, , cy]]: Intrinsics, sizes: Size[]) {
  const offCentre = ({ width, height }: Size) => Math.hypot((cx + 0.5) / width - 0.5, (cy + 0.5) / height - 0.5);
  const best = sizes.reduce((a, b) => (offCentre(b) < offCentre(a) ? b : a));
  return offCentre(best) < 0.15 ? best : undefined;
}

/** `step` is the length of one step of the depth maps. */
export async function liftDepth({ posed, step, video }: { posed: PosedFrame[]; step: number; video?: string }) {
  const storedAs = await storageOf(video);
  const views: View[] = [];
  const faults: Fault[] = [];
  for (const { frame, extrinsics, intrinsics, intrinsicsFor, picture, depth } of posed) {
    const complain = (fault: string) => faults.push({ frame: frame.id, fault });
    const [stored, read] = await Promise.all([storedAs(picture, frame), readDepth(depth, step)]);
    const map = typeof read === 'string' ? { ...stored, values: new Float32Array() } : read;
    const turns = turnsFor(map, stored, frame);
    const size =
      intrinsicsFor ??
      sizeFor(intrinsics, [turns === 0 ? frame : stored, map, ...(turns === stored.turns ? [stored] : [])]);
    if (turns === undefined) complain('Not placed, since the picture is mirrored or its depth map has another shape');
    else if (!size) complain('Not placed, since the intrinsics fit the size of neither the picture nor the depth map');
    else {
      const shot = shotOf(map, extrinsics, resizedIntrinsics(intrinsics, size, map), pointsPerFrame(posed.length));
      if (shot.positions.length === 0)
        complain(typeof read === 'string' ? read : 'The depth map is empty, so no points');
      views.push(await viewOf(frame, shot, turns));
    }
  }
  return { views, faults };
}
