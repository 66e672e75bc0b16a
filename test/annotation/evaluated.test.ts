// Labels and blame on a real evaluation, whose variants are branches of one file.
import { expect, test } from 'vitest';
import { blameEach, planBatch } from '../../src/annotation/blame/batch';
import { planBlame } from '../../src/annotation/blame/blame';
import { Laboratory } from '../../src/annotation/blame/laboratory';
import { failuresOf } from '../../src/annotation/failures';
import { Labels } from '../../src/annotation/labels';
import { Queue } from '../../src/annotation/queue';
import { exportLabels } from '../../src/annotation/report/exports';
import { studyOf } from '../../src/annotation/report/study';
import { quote } from '../../src/evaluation/running/quote';
import { RunWriter } from '../../src/storage/run-writer';
import { laboratory, rowsOf } from '../evaluation/running/support';
import { firstError, ONE, open } from './support';

const VARIANTS = [
  { name: 'usual' },
  { name: 'strict', options: { budget: 0 } },
  { name: 'never', options: { route: 'never' } },
];
const WANTED = { variants: VARIANTS, options: { audit: false } };

test('a label counts for the wrong variants that hold it, in the queue and in the report', async () => {
  const { run, host } = await laboratory({ rows: rowsOf(1) });
  const evaluation = await run(WANTED);
  const labels = new Labels(host);
  const start = () => new Queue(failuresOf(evaluation, {}), labels, ONE);
  const studied = () => studyOf(host, [evaluation.folder]);
  const counted = () => studied().runs.map(({ variant, conclusions }) => `${variant} ${conclusions[0].stage}`);

  const never = failuresOf(evaluation, { variant: 'never' })[0];
  labels.add(ONE, { ...open(never.file, never.branch), node: 'native' }, firstError('routing'));
  expect(counted()).toEqual(['never routing']);
  expect(exportLabels(studied(), 'csv')).toMatch(/,never,/);
  const queue = start();
  expect(queue.view()).toMatchObject({ variant: 'strict', done: [false, true] });

  // The first variant has this node too, but recovered from it.
  queue.conclude({ node: 'evidence/s1.1' }, firstError('perception'));
  expect(counted()).toEqual(['strict perception', 'never routing']);
  expect(start().view().done).toEqual([true, true]);
});

test("blame's experiments are paid for once, and change nothing that an evaluation reports or reuses", async () => {
  const { run, request, host, endpoint } = await laboratory({ rows: rowsOf(1) });
  const evaluation = await run(WANTED);
  const batch = { variant: 'never' };
  const blameAll = async (more) => {
    const found = [];
    for await (const one of blameEach(host, planBatch(host, evaluation, batch).runs, { ...batch, ...more }, {}))
      found.push(one.node);
    return found;
  };
  await expect(blameAll({ model: 'another' })).rejects.toThrow(/only its own models/);
  expect(await blameAll({ maxCalls: 2 })).toEqual([null]);
  // As if it were killed between two arms, so that every run so far is whole.
  const [{ file, branch }] = planBatch(host, evaluation, batch).runs;
  const writer = new RunWriter(file);
  const [suspect] = planBlame(writer.history, { branch }).suspects;
  await new Laboratory(host, writer, 100).repeat(suspect.mended, 5).finally(() => writer.close());
  expect(await blameAll({ model: 'scripted' })).toEqual([null]);
  endpoint.takeRoles();
  expect(await blameAll()).toEqual([]);
  expect(planBatch(host, evaluation, batch).skipped).toEqual([expect.stringMatching(/found no cause before/)]);

  const reusing = { ...WANTED, reuse: evaluation.folder, out: 'second' };
  expect((await quote(host, request(reusing))).calls).toMatchObject({ will: 0, may: 0 });
  expect((await run(reusing)).outcomes).toEqual(evaluation.outcomes);
  expect((await run(WANTED)).outcomes).toEqual(evaluation.outcomes);
  expect(endpoint.calls).toEqual([]);
});
