import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';

const HEIC = /^.{4}ftyp(hei[cxms]|hev[cxms])|^.{4}ftypm(if|sf)1.{4,24}hei[cx]/s;
const STILL = /^(\xff\xd8\xff|\x89PNG|RIFF.{4}WEBP|II\*\0|MM\0\*|BM|.{4}ftyp(avif|mif1))/s;

export const isHeic = (bytes: Buffer) => HEIC.test(bytes.toString('latin1', 0, 64));

/** By content, since names lie. FFmpeg would take a HEIC photo for a video and return one tile of it. */
export async function isStillImage(file: string) {
  const head = await buffer(createReadStream(file, { end: 63 }));
  return isHeic(head) || STILL.test(head.toString('latin1'));
}
