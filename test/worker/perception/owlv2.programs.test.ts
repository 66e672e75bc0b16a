import { mkdtempSync, readdirSync, rmSync, truncateSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { OWLV2 } from '../../../src/operations/detection/checkpoints';
import { Store } from '../../../src/storage/store';
import { boxOverlap } from '../../../src/geometry/pixel-boxes';
import { scratch } from '../../support/environment';
import { randomOwlv2 } from './owlv2-checkpoint';
import { framesOf, startWorker } from './support';

const NAMES = { stool: 'a photo of a stool', 'Floor  Lamp': 'a photo of a floor lamp', 'é 2': 'a photo of a é 2' };

const modelFolder = mkdtempSync(join(tmpdir(), 'retac-test-'));
let small;
beforeAll(async () => (small = await randomOwlv2(modelFolder, 'small')));
afterAll(() => rmSync(modelFolder, { recursive: true }));

/** Fine, coloured detail, which shows up any difference in resizing. */
function pattern([width, height]) {
  const data = Buffer.alloc(width * height * 3).map((_, i) => 128 + 127 * Math.sin(i ** 1.3 / 40 + (i % 3) * 2));
  return sharp(data, { raw: { width, height, channels: 3 } })
    .png()
    .toBuffer();
}

async function scene({ operation }, ...sizes) {
  const store = new Store(scratch());
  const frames = await framesOf(store, await Promise.all(sizes.map(pattern)));
  const context = { frames, store, modelFolder, worker: startWorker(), settings: { detector: 'owlv2' }, report() {} };
  const run = async (objects) => (await operation.run({ objects }, context)).record;
  return { frames, store, run, files: frames.map(({ digest }) => store.blobPath(digest)) };
}

async function expectPyTorchsBoxes(model, ...sizes) {
  const { frames, files, run } = await scene(model, ...sizes);
  const { detections } = await run(Object.keys(NAMES));
  const reference = await model.inPyTorch(Object.values(NAMES), files);

  for (const [image, { id, width, height }] of frames.entries()) {
    const inside = (box) => box.map((x, i) => Math.min(Math.max(x, 0), i % 2 ? height : width));
    for (const [query, name] of Object.keys(NAMES).entries()) {
      const { scores, boxes } = reference[image];
      const theirs = boxes
        .map((box, patch) => ({ box, score: scores[query][patch] }))
        .filter(({ box }) => box[0] + box[2] < 2 * width && box[1] + box[3] < 2 * height)
        .sort((a, b) => b.score - a.score);
      // Equal but for the record's rounding.
      const same = (a, b) =>
        Math.abs(a.score - b.score) < 0.0055 && inside(b.box).every((x, i) => Math.abs(x - a.box[i]) < 0.52);
      const ours = detections.filter(({ frame_id, object }) => frame_id === id && object === name);
      const matched = ours.map((detection) => theirs.find((candidate) => same(detection, candidate)));
      expect(matched.length).toBeGreaterThan(0);
      expect(matched).not.toContain(undefined);
      for (const strong of theirs.slice(0, 100).filter(({ score }) => score > 0.201)) {
        expect(matched.some(({ box }) => boxOverlap(box, strong.box) > 0.499)).toBe(true);
      }
    }
  }
}

test("gives PyTorch's boxes and scores for wide and tall images, shrunk and enlarged", () =>
  expectPyTorchsBoxes(small, [640, 360], [300, 500], [120, 90], [192, 192]));

test('does so from a full-size checkpoint in the published layout', async () => {
  const full = await randomOwlv2(modelFolder, 'full');
  // The size of the published file shows that the tensors' names and shapes are the same.
  const bytes = ({ files }) => files['model.safetensors'].bytes;
  expect(bytes(full.checkpoint)).toBe(bytes(OWLV2));
  await expectPyTorchsBoxes(full, [1280, 720]);
});

test('a new name reads no image again, and gets what a fresh search gets', async () => {
  const seen = await scene(small, [320, 200], [200, 320]);
  await seen.run(['stool']);
  rmSync(seen.store.blobFolder, { recursive: true });
  const fresh = await scene(small, [320, 200], [200, 320]);
  const record = await seen.run(['door']);
  expect(record.detections.length).toBeGreaterThan(0);
  expect(record).toEqual(await fresh.run(['door']));
});

test('a damaged encoding is made again', async () => {
  const { run, store } = await scene(small, [320, 200]);
  const record = await run(['stool']);
  const folder = join(store.root, 'cache/owlv2');
  truncateSync(join(folder, readdirSync(folder)[0]), 5000);
  expect(await run(['stool'])).toEqual(record);
});

test('a name past 16 tokens is unsearched, not cut short', async () => {
  const long = 'door '.repeat(11).trim();
  const record = await (await scene(small, [320, 200])).run([long, 'door '.repeat(10).trim()]);
  expect(record.unsearched).toEqual([{ object: long, reason: expect.stringContaining('too long') }]);
  expect(Object.keys(record.first_frames)).toHaveLength(1);
});
