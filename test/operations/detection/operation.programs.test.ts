import { copyFileSync, mkdirSync, readdirSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { DETR } from '../../../src/operations/detection/checkpoints';
import { objectDetection } from '../../../src/operations/detection/operation';
import { Store } from '../../../src/storage/store';
import { Worker } from '../../../src/worker/client';
import { weightFile } from '../../../src/worker/perception/weights';
import { scratch, testData } from '../../support/environment';
import { filesIn, framesOf, startWorker } from '../../worker/perception/support';

const kitchen = (context) => filesIn(testData(context, 'vsi-scenes/scannet/scene0488_00'));

async function scene(images) {
  const store = new Store(scratch());
  const base = { store, frames: await framesOf(store, images), settings: { detector: 'detr' }, report() {} };
  return (objects, changes) => objectDetection.run({ objects }, { ...base, worker: startWorker(), ...changes });
}

test('finds the sink before the microwave, and a second question starts no worker', async (context) => {
  const run = await scene(kitchen(context));
  const first = await run(['sink', 'microwave']);
  expect(first.record.first_frames.sink).toBe(1);
  expect(first.record.first_frames.microwave).toBeGreaterThan(1);

  const worker = new Worker(join(scratch(), 'cannot-start.js'));
  expect(await run(['sink', 'microwave'], { worker })).toEqual(first);
  expect((await run(['fridge', 'giraffe'], { worker })).record.first_frames).toEqual({
    fridge: expect.any(Number),
    giraffe: null,
  });
});

test('cancelling keeps the frames that were done', async (context) => {
  const run = await scene(kitchen(context).slice(0, 8));
  const controller = new AbortController();
  const report = ({ done, partial }) => partial && done === 2 && controller.abort();
  await expect(run(['sink'], { signal: controller.signal, report })).rejects.toMatchObject({ kind: 'cancelled' });

  const fromCache = [];
  const worker = new Worker(join(scratch(), 'cannot-start.js'));
  await expect(run(['sink'], { worker, report: ({ done }) => fromCache.push(done) })).rejects.toThrow('stopped');
  expect(fromCache.slice(0, 2)).toEqual([1, 2]);
  expect(fromCache.length).toBeLessThan(8);
});

test('takes grey, tiny and very thin frames', async () => {
  const blank = (width, height) => sharp({ create: { width, height, channels: 3, background: 'grey' } });
  const images = [blank(64, 48).toColourspace('b-w'), blank(1, 1), blank(4000, 2)];
  const run = await scene(await Promise.all(images.map((image) => image.jpeg().toBuffer())));
  expect((await run(['giraffe'])).record).toMatchObject({ frame_ids: [1, 2, 3], first_frames: { giraffe: null } });
});

test('two processes can prepare one model folder at once, and a damaged model is prepared again', async (context) => {
  const modelFolder = scratch();
  const folder = join(modelFolder, DETR.repository);
  mkdirSync(folder, { recursive: true });
  copyFileSync(
    await weightFile({ checkpoint: DETR }, 'model.safetensors', () => {}),
    join(folder, 'model.safetensors'),
  );
  const detect = async () => (await scene(kitchen(context).slice(0, 1)))(['sink'], { modelFolder });

  const [one, other] = await Promise.all([detect(), detect()]);
  expect(one.record.first_frames).toEqual({ sink: 1 });
  expect(other).toEqual(one);
  const built = readdirSync(join(folder, 'onnx'));
  expect(built).toHaveLength(1);

  truncateSync(join(folder, 'onnx', built[0], 'weights.bin'), 1000);
  await expect(detect()).rejects.toThrow('Rerun');
  expect(await detect()).toEqual(one);
});
