import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { failure, inputError } from '../../../src/errors';
import { frameSource } from '../../../src/evaluation/running/media';
import { storeOf } from '../../../src/runs/host';
import { Store } from '../../../src/storage/store';
import { desk } from '../../support/desk';
import { scratch } from '../../support/environment';
import { ROOT } from '../../support/paths';

test('images inside the data file become files that a run can name, and are sampled once', async () => {
  const { host } = await desk();
  const bytes = readFileSync(join(ROOT, 'media/icon.png'));
  const sampled = vi.spyOn(host.worker, 'call');
  const framesOf = frameSource(32, { store: storeOf(host), worker: host.worker });
  const media = () => Promise.resolve([bytes, bytes]);
  const first = await framesOf({ id: '../a', media });
  expect([first.sampling.frames.length, readFileSync(first.media[1]).equals(bytes)]).toEqual([2, true]);
  expect(await framesOf({ id: 'b', media })).toEqual(first);
  expect(sampled).toHaveBeenCalledOnce();
});

test.for([
  ['a killed worker is tried again', failure('It stopped.', ''), 'fulfilled'],
  ['a broken file is not decoded again', inputError('It is broken.', ''), 'rejected'],
])("for a scene's next question, %s", async ([, error, status]) => {
  const { host } = await desk();
  vi.spyOn(host.worker, 'call').mockRejectedValueOnce(error);
  const framesOf = frameSource(32, { store: new Store(scratch()), worker: host.worker });
  const media = [join(ROOT, 'media/icon.png')];
  await expect(framesOf({ id: 'a', media })).rejects.toBe(error);
  expect(await Promise.allSettled([framesOf({ id: 'b', media })])).toMatchObject([{ status }]);
});
