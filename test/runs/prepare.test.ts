import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { loadFrames } from '../../src/runs/frames';
import { storeOf } from '../../src/runs/host';
import { prepareRun } from '../../src/runs/prepare';
import { Worker } from '../../src/worker/client';
import { SAMPLE_VIDEO, scratch, WORKER_SCRIPT } from '../support/environment';

function hostWithoutWeights() {
  const host = { folder: scratch(), modelFolder: scratch(), worker: new Worker(WORKER_SCRIPT) };
  onTestFinished(() => host.worker.stop());
  return { host, context: { store: storeOf(host), worker: host.worker }, signal: new AbortController().signal };
}

test('preparing leaves the frames ready, and downloads no weights', async () => {
  const { host, context, signal } = hostWithoutWeights();
  const call = vi.spyOn(host.worker, 'call');
  await prepareRun(host, { media: [SAMPLE_VIDEO], frames: 3 }, signal);
  expect((await loadFrames([SAMPLE_VIDEO], 3, context)).frames).toHaveLength(3);
  expect(call.mock.calls.map(([job]) => job)).toEqual(['perception.preloadDetr', 'media.sample']);
  expect(await call.mock.results[0].value).toEqual({ output: false });
  expect(readdirSync(host.modelFolder)).toEqual([]);
});

test('media that cannot be read is left for the run to report', async () => {
  const { host, signal } = hostWithoutWeights();
  const asking = { media: [join(host.folder, 'missing.mp4')], options: { detector: 'owlv2' } };
  await expect(prepareRun(host, asking, signal)).resolves.toBeUndefined();
  expect(readdirSync(host.folder)).toEqual([]);
});

test('a run that joins late is told of the frames before it', async () => {
  const { context } = hostWithoutWeights();
  const late = vi.fn();
  let joining;
  const join = () => void (joining ??= loadFrames([SAMPLE_VIDEO], 200, { ...context, report: late }));
  await loadFrames([SAMPLE_VIDEO], 200, { ...context, report: join });
  await joining;
  expect(new Set(late.mock.calls.map(([{ partial }]) => partial.sourceIndex)).size).toBe(200);
});
