import { appendFileSync, copyFileSync, cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Labels } from '../../src/annotation/labels';
import { runIdentity } from '../../src/annotation/subject';
import { desk } from '../support/desk';
import { ROOT } from '../support/environment';
import { firstError, ONE, open, person, PROGRAM, RUN, TWO, workspace } from './support';

const filesOf = ({ folder }) => readdirSync(folder).filter((name) => name.endsWith('.jsonl'));
const placesOf = (labels, { history, branch }) => labels.on(history, branch).map(({ target }) => target?.node);

test('a label stays with its content through reruns, edits, releases, retakes and a move', async () => {
  const run = await desk();
  await run.ask();
  const { labels, folder } = workspace();
  const [plan, evidence, reasoning] = ['plan@0', 'evidence/s1.1@1', 'reasoning@1'];
  for (const node of [plan, evidence, reasoning]) labels.add(ONE, { ...open(run.file), node }, firstError('other'));
  const after = async (change) => placesOf(labels, open(run.file, (await change).view.branch.id));

  expect(await after(run.rerun())).toEqual([plan, evidence, reasoning]);
  // The edited node keeps its key and its name, and the reasoning is asked anew: neither is what was labelled.
  expect(await after(run.edit(evidence, { value: 5 }))).toEqual([plan, undefined, undefined]);
  expect(await after(run.change({ release: [evidence] }))).toEqual([plan, evidence, reasoning]);
  expect(await after(run.rerun({ retakes: [{ node: 'plan' }] }))).toEqual([undefined, evidence, reasoning]);

  copyFileSync(run.file, join(folder, 'moved.retac'));
  expect(placesOf(labels, open(join(folder, 'moved.retac')))).toEqual([plan, evidence, reasoning]);
});

test('two runs of one question that begin in the same instant do not share labels', async () => {
  const headers = [];
  for (const run of [await desk(), await desk()]) headers.push({ ...(await run.ask()).history.header, created: '' });
  expect(runIdentity(headers[0])).not.toBe(runIdentity(headers[1]));
});

test('a frame, a box, a node and the run are four subjects', () => {
  const { labels } = workspace();
  const run = open(RUN);
  const targets = [{ frame: 4 }, { node: 'record/s1@0', frame: 4, box: [1, 2, 3, 4] }, { node: 'record/s1@0' }, {}];
  for (const target of targets) labels.add(ONE, { ...run, ...target }, firstError('operation'));
  expect(labels.on(run.history, run.branch).map(({ target }) => target)).toEqual(targets);
  expect(() => labels.add(ONE, { ...run, frame: 99 }, firstError(null))).toThrow('no frame 99');
  expect(() => labels.add(ONE, { ...run, node: 'nothing' }, firstError(null))).toThrow('no node "nothing"');
});

test('changing and withdrawing only add lines, and only to your own labels', () => {
  const { labels } = workspace();
  const at = { ...open(RUN), node: 'plan' };
  const stages = () => labels.all().labels.map(({ stage }) => stage);
  labels.add(ONE, at, firstError('planning'));
  const file = join(labels.folder, filesOf(labels)[0]);
  const first = readFileSync(file, 'utf8');
  const changed = labels.add(ONE, at, firstError('routing'));
  expect(stages()).toEqual(['routing']);
  expect(() => labels.withdraw(TWO, changed)).toThrow('only its author');
  labels.withdraw(ONE, changed);
  expect(stages()).toEqual([]);
  labels.restore(changed);
  expect(stages()).toEqual(['routing']);
  expect(readFileSync(file, 'utf8').startsWith(first)).toBe(true);
});

test('any name gets a plain file of its own', () => {
  const { labels } = workspace();
  const names = ['../../up', 'a/b\\c', 'CON', 'con', '李', '王', 'Zoë', 'x'.repeat(200), 'blame'];
  for (const author of [...names.map(person), PROGRAM]) labels.add(author, open(RUN), firstError(null));
  expect(filesOf(labels).filter((name) => /^[a-z0-9-]{1,47}\.jsonl$/.test(name))).toHaveLength(names.length + 1);
  expect(labels.all().labels).toHaveLength(names.length + 1);
  expect(() => labels.add(person(' '), open(RUN), firstError(null))).toThrow('needs its annotator');
});

test('a torn line costs no other label, and a file saved on Windows reads the same', () => {
  const { labels, folder } = workspace();
  labels.add(ONE, { ...open(RUN), node: 'plan' }, firstError('planning'));
  const file = join(labels.folder, filesOf(labels)[0]);
  appendFileSync(file, '{"version":1,"id":"to');
  labels.add(ONE, { ...open(RUN), node: 'native' }, firstError('native'));
  const before = labels.all();
  expect(before.labels).toHaveLength(2);
  expect(before.warnings).toEqual([expect.stringMatching(/^Skipped 1 line of annotator-1.*: 2\.$/)]);
  writeFileSync(file, `\uFEFF${readFileSync(file, 'utf8').replaceAll('\n', '\r\n')}`);
  expect(new Labels({ folder }).all()).toEqual(before);
});

test('damage anywhere in a file loses at most the lines that it touches', () => {
  const { labels, folder } = workspace();
  for (let frame = 1; frame <= 5; frame++) labels.add(ONE, { ...open(RUN), frame }, firstError('operation'));
  const file = join(labels.folder, filesOf(labels)[0]);
  const bytes = readFileSync(file);
  const damage = fc.tuple(fc.nat(bytes.length), fc.nat(20), fc.uint8Array({ maxLength: 20 }));
  const survives = fc.property(damage, ([at, cut, put]) => {
    writeFileSync(file, Buffer.concat([bytes.subarray(0, at), put, bytes.subarray(at + cut)]));
    expect(new Labels({ folder }).all().labels.length).toBeGreaterThanOrEqual(3);
  });
  fc.assert(survives, { seed: 1, numRuns: 200 });
});

test('labels of the first format still find their places', () => {
  const { labels } = workspace();
  cpSync(join(ROOT, 'test/fixtures/labels-1.jsonl'), join(labels.folder, 'labels-1.jsonl'));
  const { history, branch } = open(RUN);
  expect(labels.warnings()).toEqual([]);
  expect(labels.on(history, branch).map(({ target, stage }) => [target, stage])).toEqual([
    [{ node: 'evidence/s1.1@0' }, 'perception'],
    [{ frame: 4 }, 'operation'],
  ]);
});
