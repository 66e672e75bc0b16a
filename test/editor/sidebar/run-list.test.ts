import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RunList } from '../../../src/editor/sidebar/run-list';
import { viewOf } from '../../../src/runs/view';
import { lock } from '../../../src/storage/lock';
import { readRun } from '../../../src/storage/run-reader';
import { ROOT, scratch } from '../../support/environment';

const text = readFileSync(join(ROOT, 'media/sample/scripted.retac'), 'utf8');

test('a run is followed from running, through a kill, to its end and its removal', async () => {
  const file = join(scratch(), 'a.retac');
  const list = new RunList();
  const status = async () => (await list.update([file])) && list.get(file)?.branch.status;
  const middle = Math.floor(text.length / 2);
  writeFileSync(file, text.slice(0, middle));
  const release = lock(file);
  expect(await status()).toBe('RUNNING');
  release();
  expect(await status()).toBe('STOPPED');
  appendFileSync(file, text.slice(middle));
  expect(await status()).toBe('VERIFIED');
  expect(list.get(file).branches).toEqual(viewOf(readRun(file)).branches);
  expect(await list.update([file])).toBe(false);
  rmSync(file);
  expect([await list.update([file]), list.runs]).toEqual([true, []]);
});

test('the newest comes first, a damaged file last, and a folder not at all', async () => {
  const folder = scratch();
  const files = {
    'bad.retac': 'notes',
    'old.retac': text.replace(/"created":"\d+/, '"created":"2001'),
    'new.retac': text,
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  mkdirSync(join(folder, '.retac'));
  const list = new RunList();
  await list.update([...Object.keys(files), '.retac'].map((name) => join(folder, name)));
  expect(list.runs.map(({ file }) => file.slice(folder.length + 1))).toEqual(['new.retac', 'old.retac', 'bad.retac']);
  expect(list.runs[2].fault).toContain('is not a run');
});
