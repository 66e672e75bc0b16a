import { existsSync, readdirSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ModelDirectory } from '../../src/models/directory';
import { namesIn } from '../../src/operations/detection/coco';
import { startRun } from '../../src/runs/start';
import { Worker } from '../../src/worker/client';
import { SAMPLE_VIDEO, scratch, WORKER_SCRIPT } from '../support/environment';

const QUESTION = 'Which appears first: the sofa or the tv?';

function hostWith(rest = {}) {
  const worker = new Worker(WORKER_SCRIPT);
  onTestFinished(() => worker.stop());
  const environment = { OPENAI_BASE_URL: 'http://127.0.0.1:1/v1' };
  return {
    folder: scratch(),
    worker,
    models: new ModelDirectory({ environment, remedies: { address: '', key: '' } }),
    ...rest,
  };
}

/** Every prelude of a run of many frames, which is cancelled as it begins. */
async function preludesOf(host, asking) {
  const [preludes, cancel] = [[], new AbortController()];
  const onPrelude = (file, prelude) => preludes.push({ ...prelude, file, exists: existsSync(file) });
  const hooks = { signal: cancel.signal, onPrelude, onStart: () => cancel.abort() };
  const finished = await startRun(host, { media: [SAMPLE_VIDEO], question: QUESTION, frames: 400, ...asking }, hooks);
  return { preludes, finished };
}

test('boxes of the named objects come while frames are still sampled, and none is recorded', async () => {
  const host = hostWith();
  // The prelude uses DETR only once it has been downloaded.
  await startRun(host, { media: [SAMPLE_VIDEO], question: QUESTION, frames: 1 });
  const { preludes, finished } = await preludesOf(host);
  const { boxes, history, progress, file, exists } = preludes.find(({ boxes }) => boxes.length > 0);
  expect([boxes[0].object, file, exists]).toEqual(['sofa', finished.file, false]);
  expect(history.header.sampling.frames).toHaveLength(progress.done);
  expect(progress.done).toBeLessThan(progress.total);
  expect(history.header.id).toBe(finished.history.header.id);
  expect(finished.history.header.sampling.frames).toHaveLength(progress.total);
  expect(finished.history.results.size).toBe(0);
}, 300_000);

test('it downloads no weights, and an agent that cannot detect starts no detector', async () => {
  const bare = hostWith({ modelFolder: scratch() });
  const { preludes } = await preludesOf(bare, { frames: 40 });
  expect([preludes.length > 0, readdirSync(bare.modelFolder)]).toEqual([true, []]);

  const host = hostWith();
  const call = vi.spyOn(host.worker, 'call');
  await preludesOf(host, { frames: 40, agent: 'direct', options: { model: 'any' } });
  expect(call.mock.calls.map(([job]) => job)).toEqual(['media.sample']);
});

test('the objects of a question are found by their longest names', () => {
  expect(namesIn(['Is the hot dog nearer to the Potted Plants, or a lamp?', 'a TV', 'television'])).toEqual([
    'hot dog',
    'potted plants',
    'television',
  ]);
});
