// A scene's points, grouped by the frame that saw them, and their form as a blob.
import * as z from 'zod';

/** What one frame saw: a grid of its depth map, or the features that were matched in it. */
export interface FramePoints {
  frame: number;
  /** x, y, z in the world. */
  positions: Float32Array;
  /** x, y in pixels of the sampled frame. */
  pixels: Uint16Array;
  /** r, g, b. */
  colours: Uint8Array;
}

export interface Cloud {
  /** Whether the points cover surfaces, rather than mark features on them. */
  dense: boolean;
  frames: FramePoints[];
}

export const CLOUD_EXTENSION = 'cloud';

const Contents = z.object({
  version: z.literal(1),
  dense: z.boolean(),
  frames: z.array(z.object({ frame: z.int().positive(), count: z.int().nonnegative() })),
});

const BYTES_PER_POINT = 3 * 4 + 2 * 2 + 3;
const aligned = (bytes: number) => Math.ceil(bytes / 4) * 4;

/** The length of a JSON table of contents, that table, then each frame's three arrays. */
export function encodeCloud({ dense, frames }: Cloud) {
  const counts = frames.map(({ frame, positions }) => ({ frame, count: positions.length / 3 }));
  const contents = new TextEncoder().encode(JSON.stringify({ version: 1, dense, frames: counts }));
  let offset = aligned(4 + contents.length);
  const bytes = new Uint8Array(counts.reduce((sum, { count }) => sum + aligned(count * BYTES_PER_POINT), offset));
  new DataView(bytes.buffer).setUint32(0, contents.length, true);
  bytes.set(contents, 4);
  for (const { positions, pixels, colours } of frames) {
    for (const array of [positions, pixels, colours]) {
      bytes.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), offset);
      offset += array.byteLength;
    }
    offset = aligned(offset);
  }
  return bytes;
}

/** Throws if the bytes are cut off or are no cloud. */
export function decodeCloud(blob: Uint8Array): Cloud {
  // Typed arrays need an aligned start, and must not reach past the blob into a shared pool.
  const { buffer } = blob.byteLength === blob.buffer.byteLength ? blob : new Uint8Array(blob);
  const length = new DataView(buffer).getUint32(0, true);
  const { dense, frames } = Contents.parse(JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length))));
  let offset = aligned(4 + length);
  return {
    dense,
    frames: frames.map(({ frame, count }) => {
      const start = offset;
      offset += aligned(count * BYTES_PER_POINT);
      return {
        frame,
        positions: new Float32Array(buffer, start, count * 3),
        pixels: new Uint16Array(buffer, start + count * 12, count * 2),
        colours: new Uint8Array(buffer, start + count * 16, count * 3),
      };
    }),
  };
}
