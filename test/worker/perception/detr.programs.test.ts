import { afterAll, expect, test } from 'vitest';
import { DETR } from '../../../src/operations/detection/checkpoints';
import { Worker } from '../../../src/worker/client';
import { weightFile } from '../../../src/worker/perception/weights';
import { testData, WORKER_SCRIPT } from '../../support/environment';
import { averagePrecision, cocoPhotos, detrBoxes } from './coco';
import { python } from './support';

const worker = new Worker(WORKER_SCRIPT);
afterAll(() => worker.stop());

const results = {};
const boxesIn = (precision, images) =>
  (results[precision] ??= detrBoxes(worker, { checkpoint: DETR, images, precision }));

test("fp32 agrees with PyTorch's boxes", async (context) => {
  const { files, images } = cocoPhotos(testData(context, 'coco-val2017'));
  const ours = await boxesIn('fp32', files);
  const weights = await weightFile({ checkpoint: DETR }, 'model.safetensors', () => {});
  const theirs = await python('detr_torch.py', ['detect', weights, ...files]);

  const errors = [];
  for (const [image, { width, height }] of images.entries()) {
    const pixelsApart = (a, b) => Math.max(...a.box.map((x, i) => Math.abs(x - b.box[i]) * (i % 2 ? height : width)));
    const compare = (boxes, others) => {
      for (const box of boxes.filter(({ score }) => score >= 0.7)) {
        const [match] = others[image]
          .filter(({ label }) => label === box.label)
          .sort((a, b) => pixelsApart(a, box) - pixelsApart(b, box));
        errors.push({ pixels: match ? pixelsApart(match, box) : Infinity, score: Math.abs(match?.score - box.score) });
      }
    };
    compare(theirs[image], ours);
    compare(ours[image], theirs);
  }
  const share = (pixels, score) => errors.filter((e) => e.pixels < pixels && e.score < score).length / errors.length;
  // The two resizers round a few exact halves apart, and that can tip DETR between two boxes on one object.
  expect(share(0.1, 0.002)).toBeGreaterThan(0.85);
  expect(share(1, 0.02)).toBeGreaterThan(0.97);
  expect(errors.length).toBeGreaterThan(600);
});

test('int8 is within 0.015 AP of fp32', async (context) => {
  const photos = cocoPhotos(testData(context, 'coco-val2017'));
  const fp32 = averagePrecision(photos, await boxesIn('fp32', photos.files));
  expect(fp32).toBeGreaterThan(0.45);
  expect(averagePrecision(photos, await boxesIn('int8', photos.files))).toBeGreaterThan(fp32 - 0.015);
});
