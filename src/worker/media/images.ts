import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import pLimit from 'p-limit';
import sharp from 'sharp';
import { inputError, messageOf, RetacError } from '../../errors';
import { areaOf, paintOf, type Marking } from '../../marking';
import type { Picture, Source } from './sample';
import { isHeic } from './signature';

const QUALITY = 92;
const MAX_BYTES = 500e6;
const AT_ONCE = 2;

// SVG is a document that can name other files, whatever the file is called.
sharp.block({ operation: ['VipsForeignLoadSvg'] });

/** `lenient` skips broken images. Images named one by one may not be skipped: a question counts on their order. */
export function openImages(files: string[], lenient: boolean): Source {
  const warnings = new Set<string>();
  return {
    length: files.length,
    warnings,
    async read(indexes, keep) {
      await pLimit(AT_ONCE).map(indexes, async (index) => {
        const file = files[index] ?? '';
        const picture = await readImage(file).catch((error: unknown) => {
          if (error instanceof RetacError) throw error;
          const cause = `${basename(file)} is not an image that can be read (${messageOf(error).split('\n')[0] ?? ''}).`;
          if (!lenient) throw inputError(cause, 'Give one video, or JPEG, PNG, WebP, AVIF or TIFF images.');
          warnings.add(cause);
        });
        if (picture) keep(index, picture);
      });
    },
  };
}

async function readImage(file: string): Promise<Picture> {
  if ((await stat(file)).size > MAX_BYTES) throw new Error(`it is larger than ${MAX_BYTES / 1e6} MB`);
  const bytes = await readFile(file);
  if (isHeic(bytes)) {
    throw inputError(
      `${file} is a HEIC photo, which cannot be read.`,
      'Convert it to JPEG: `sips -s format jpeg IN --out OUT.jpg` on macOS, `heif-convert IN OUT.jpg` elsewhere.',
    );
  }
  return decodeImage(bytes);
}

export async function decodeImage(bytes: Uint8Array): Promise<Picture> {
  const image = sharp(bytes, { autoOrient: true, failOn: 'error' });
  const { format, space, exif, icc, xmp, iptc, comments, width, height } = await image.metadata();
  // A plain JPEG stays as it is, so that a benchmark's pixels are exact. Any other loses its metadata, GPS included.
  if (format === 'jpeg' && space === 'srgb' && !(exif ?? icc ?? xmp ?? iptc ?? comments)) {
    await image.resize(8, 8).raw().toBuffer(); // Throws if it is cut short.
    return { jpeg: bytes, width, height, time: null };
  }
  const upright = image.flatten({ background: 'white' }).toColourspace('srgb').jpeg({ quality: QUALITY });
  const { data, info } = await upright.toBuffer({ resolveWithObject: true });
  return { jpeg: data, width: info.width, height: info.height, time: null };
}

export const shrinkJpeg = (jpeg: Uint8Array, longSide: number) =>
  sharp(jpeg).resize(longSide, longSide, { fit: 'inside' }).jpeg({ quality: QUALITY }).toBuffer();

/** As large as the plain frame would be shown. A crop is enlarged to that, between bars. */
export async function markJpeg(jpeg: Uint8Array, marking: Marking, longSide: number) {
  const { data, info } = await sharp(jpeg).toColourspace('srgb').raw().toBuffer({ resolveWithObject: true });
  for (const { x, y, width, height, colour } of paintOf(marking, info)) {
    const area = areaOf([x, y, x + width, y + height], info);
    for (let row = area.y; row < area.y + area.height; row++) {
      const start = 3 * (row * info.width + area.x);
      data.fill(Uint8Array.from(colour), start, start + 3 * area.width);
    }
  }
  const { x, y, width, height } = areaOf(marking.crop ?? [0, 0, info.width, info.height], info);
  const shown = (side: number) => Math.ceil(side * Math.min(1, longSide / Math.max(info.width, info.height)));
  return sharp(data, { raw: info })
    .extract({ left: x, top: y, width, height })
    .resize(shown(info.width), shown(info.height), { fit: 'contain' })
    .jpeg({ quality: QUALITY })
    .toBuffer();
}
