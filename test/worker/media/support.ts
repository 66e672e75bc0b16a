import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import sharp from 'sharp';
import { afterAll, expect } from 'vitest';
import { loadFrames } from '../../../src/runs/frames';
import { Store } from '../../../src/storage/store';
import { Worker } from '../../../src/worker/client';
import { scratch, WORKER_SCRIPT } from '../../support/environment';

const worker = new Worker(WORKER_SCRIPT);
afterAll(() => worker.stop());

export const newContext = () => ({ store: new Store(scratch()), worker });

/** Samples into a new store. Each frame gains `file`, the path of its JPEG. */
export async function load(paths, count = 32) {
  const context = newContext();
  const sampling = await loadFrames([paths].flat(), count, context);
  const frames = sampling.frames.map((frame) => ({ ...frame, file: context.store.blobPath(frame.digest) }));
  return { ...sampling, frames };
}

export const refusal = (message) => ({ kind: 'input', message: expect.stringMatching(message) });

/** Runs ffmpeg with `options` on `input`, a file or bytes, and returns the new file's path. */
export function ffmpeg(name, input, options, inputOptions = '') {
  const file = join(scratch(), name);
  const isFile = typeof input === 'string';
  const words = (text) => text.split(' ').filter(Boolean);
  const args = ['-v', 'error', ...words(inputOptions), '-i', isFile ? input : '-', ...words(options), file];
  execFileSync('ffmpeg', args, { input: isFile ? undefined : input });
  return file;
}

const [BITS, BAR, HEIGHT] = [10, 16, 96];
const WIDTH = BITS * BAR;

/** A 25 fps clip whose every frame shows its own number in binary, above a drifting texture that invites B-frames. */
export function numbered(name, length, options = '') {
  const pixels = Buffer.alloc(length * WIDTH * HEIGHT).map((_, i) => {
    const [x, y, frame] = [i % WIDTH, Math.floor(i / WIDTH) % HEIGHT, Math.floor(i / WIDTH / HEIGHT)];
    return y < BAR ? ((frame >> Math.floor(x / BAR)) & 1) * 255 : 128 + 90 * Math.sin((x + frame) / 5) * Math.cos(y / 7);
  });
  return ffmpeg(name, pixels, `-pix_fmt yuv420p ${options}`, `-f rawvideo -pix_fmt gray -s ${WIDTH}x${HEIGHT} -r 25`);
}

/** The number that each frame of a `numbered` clip shows. */
export const numbersOf = (frames) =>
  Promise.all(
    frames.map(async ({ file }) => {
      const grey = await sharp(file).greyscale().raw().toBuffer();
      const bits = Array.from({ length: BITS }, (_, bit) => grey[(BAR / 2) * WIDTH + bit * BAR + BAR / 2] > 128);
      return bits.reduce((sum, on, bit) => sum + (on ? 2 ** bit : 0), 0);
    }),
  );

export const evenly = (length, count = 32) =>
  Array.from({ length: count }, (_, i) => Math.floor((i * (length - 1)) / (count - 1)));

export const COLOURS = { red: [200, 40, 40], green: [40, 180, 60], blue: [40, 60, 200], grey: [128, 128, 128] };

/** A 128x64 picture of four colours, in reading order. */
export function quadrants(colours = Object.values(COLOURS)) {
  const at = (i) => colours[(i % 128 >= 64 ? 1 : 0) + (i >= 128 * 32 ? 2 : 0)];
  const pixels = Buffer.from(Array.from({ length: 128 * 64 }, (_, i) => at(i)).flat());
  return sharp(pixels, { raw: { width: 128, height: 64, channels: 3 } });
}

/** The colour in the middle of each quadrant, as a viewer that obeys EXIF shows it. */
export async function coloursOf(file) {
  const { data, info } = await sharp(file, { autoOrient: true }).raw().toBuffer({ resolveWithObject: true });
  const at = (x, y) => 3 * (Math.floor(y * info.height) * info.width + Math.floor(x * info.width));
  return [at(0.25, 0.25), at(0.75, 0.25), at(0.25, 0.75), at(0.75, 0.75)].map((i) => [...data.subarray(i, i + 3)]);
}

/** `colours` is a list of RGB triples, or names from COLOURS. */
export async function expectColours(file, colours, tolerance = 5) {
  const expected = typeof colours === 'string' ? colours.split(' ').map((name) => COLOURS[name]) : colours;
  const snap = (value, wanted) => (Math.abs(value - wanted) <= tolerance ? wanted : value);
  const found = (await coloursOf(file)).map((colour, i) => colour.map((value, j) => snap(value, expected[i][j])));
  expect(found).toEqual(expected);
}
