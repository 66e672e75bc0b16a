import sharp from 'sharp';
import { failure, messageOf } from '../../errors';

/** Rows of RGB bytes. */
export interface Image {
  width: number;
  height: number;
  data: Uint8Array;
}

/** Colour profiles are ignored, as they were when the detectors were trained. */
export async function decode(file: string): Promise<Image> {
  try {
    const { data, info } = await sharp(file, { ignoreIcc: true })
      .toColourspace('srgb')
      .removeAlpha()
      .raw()
      .toBuffer({ resolveWithObject: true });
    return { width: info.width, height: info.height, data };
  } catch (error) {
    throw failure(`A frame could not be read (${messageOf(error)}).`, 'Remove that file and rerun to rebuild it.');
  }
}

/** Yields `load` of each item, with the next one loading on another thread while the caller runs a network. */
export async function* prefetched<Item, Loaded>(items: Item[], load: (item: Item) => Promise<Loaded>) {
  let previous: Promise<[number, Loaded]> | undefined;
  for (const [index, item] of items.entries()) {
    const next = load(item).then((loaded): [number, Loaded] => [index, loaded]);
    // It may fail before its turn, which must not count as unhandled.
    next.catch(() => undefined);
    if (previous) yield await previous;
    previous = next;
  }
  if (previous) yield await previous;
}
