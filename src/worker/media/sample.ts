import { evenlySpaced } from '../../lists';
import type { Report } from '../api';

export interface Picture {
  jpeg: Uint8Array;
  width: number;
  height: number;
  /** Seconds from the first shown frame; null for still images. */
  time: number | null;
}

export type Keep = (index: number, picture: Picture) => void;

/** The shown frames of a video, or a list of images. */
export interface Source {
  length: number;
  warnings: Set<string>;
  /** Hands over each of these pictures that decodes, in any order. The indexes ascend. */
  read(indexes: number[], keep: Keep): Promise<void>;
}

/** Keeps `count` pictures, with a near neighbour in place of each that does not decode. What `keep` gives is reported. */
export async function sample(source: Source, count: number, keep: (...kept: Parameters<Keep>) => unknown, report: Report) {
  const wanted = evenlySpaced(source.length, count);
  const tried = new Set<number>();
  const kept = new Set<number>();
  /** Returns those of `missing` that have no picture at this offset either. */
  const tryAt = async (missing: number[], offset: number) => {
    const isNew = (index: number) => index + offset >= 0 && index + offset < source.length && !tried.has(index + offset);
    const asked = new Set(missing.filter(isNew));
    const indexes = [...asked].map((index) => index + offset);
    for (const index of indexes) tried.add(index);
    await source.read(indexes, (index, picture) => {
      const partial = keep(index, picture);
      kept.add(index);
      report({ message: 'Sampling frames', done: kept.size, total: wanted.length, partial });
    });
    return missing.filter((index) => !(asked.has(index) && kept.has(index + offset)));
  };

  const broken = await tryAt(wanted, 0);
  let missing = broken;
  const reach = source.length / wanted.length / 2;
  for (let distance = 1; distance <= reach && missing.length > 0; distance *= 2) {
    missing = await tryAt(await tryAt(missing, distance), -distance);
  }
  if (broken.length > 0) {
    const outcome = `${broken.length - missing.length} replaced by a neighbour, ${missing.length} left out`;
    source.warnings.add(`${broken.length} of ${wanted.length} sampled frames did not decode: ${outcome}.`);
  }
}
