// Metres per unit of a reconstruction: the median ratio of MoGe-2's depth to its own.
import { median } from 'simple-statistics';
import { isKnown, resizedPixel, type Size } from '../../../geometry/depth';
import type { Report } from '../../api';
import type { StoredFrame } from '../views';
import type { Network } from './depth-anything';
import { metricDepth } from './moge';
import { commonSize, pictureOf } from './pictures';

/** Depths in the reconstruction's unit, at some pixels of a frame. */
export interface Sounding {
  frame: StoredFrame;
  depths: { x: number; y: number; depth: number }[];
}

const FEWEST_DEPTHS = 50;

/** One for each frame with enough depths. Their pixels are those of its picture at `size`. */
export async function scalesAt(network: Network, soundings: (Sounding & { size: Size })[], report: Report) {
  const scales = [];
  for (const [done, { frame, size, depths }] of soundings.entries()) {
    report({ message: 'Estimating the scale', done, total: soundings.length });
    const { values, width } = await metricDepth(network, await pictureOf(frame, size));
    const ratios = depths.flatMap(({ x, y, depth }) => {
      const metres = values[y * width + x] ?? 0;
      return isKnown(metres) && isKnown(depth) ? metres / depth : [];
    });
    if (ratios.length >= FEWEST_DEPTHS) scales.push(median(ratios));
  }
  return scales;
}

/** The same, for pixels of the frames themselves. */
export function scalesOfFrames(network: Network, soundings: Sounding[], report: Report) {
  const inPictures = soundings.map(({ frame, depths }) => {
    const size = commonSize([frame]);
    const along = (at: number, side: keyof Size) => Math.round(resizedPixel(at, size[side] / frame[side]));
    return {
      frame,
      size,
      depths: depths.map(({ x, y, depth }) => ({ x: along(x, 'width'), y: along(y, 'height'), depth })),
    };
  });
  return scalesAt(network, inPictures, report);
}
