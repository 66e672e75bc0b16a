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

/** Yields each image with its index. The next is decoded on another thread while the caller runs a network. */
export async function* decodeAhead(files: string[]) {
  let previous: Promise<[number, Image]> | undefined;
  for (const [index, file] of files.entries()) {
    const next = decode(file).then((image): [number, Image] => [index, image]);
    // It may fail before its turn, which must not count as unhandled.
    next.catch(() => undefined);
    if (previous) yield await previous;
    previous = next;
  }
  if (previous) yield await previous;
}
