import { readFileSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import { Tensor, type InferenceSession } from 'onnxruntime-node';
import * as z from 'zod';
import { writeCached } from '../../../storage/store';
import type { Image } from '../images';
import { squarePixels } from './pixels';

/** What the image network makes of one frame, patch by patch. Boxes are fractions of the padded square. */
const Encoding = z.object({
  embeddings: z.instanceof(Int16Array),
  shifts: z.instanceof(Float32Array),
  scales: z.instanceof(Float32Array),
  boxes: z.instanceof(Float32Array),
});
export type Encoding = z.infer<typeof Encoding>;

const Input = z.object({ shape: z.tuple([z.int(), z.int(), z.int(), z.int()]) });

export async function encode(session: InferenceSession, image: Image) {
  const { shape } = Input.parse(session.inputMetadata[0]);
  const outputs = await session.run({ pixels: new Tensor(squarePixels(image, shape[3]), shape) });
  return Encoding.parse(Object.fromEntries(Object.entries(outputs).map(([name, { data }]) => [name, data])));
}

/** A missing or damaged file is a miss. */
export function readEncoding(file: string) {
  try {
    return Encoding.parse(deserialize(readFileSync(file)));
  } catch {
    return undefined;
  }
}

export const writeEncoding = (file: string, encoding: Encoding) => writeCached(file, serialize(encoding));
