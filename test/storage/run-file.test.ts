import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { detailOf } from '../../src/runs/detail';
import { viewOf } from '../../src/runs/view';
import { isLocked } from '../../src/storage/lock';
import { readRun, RunReader } from '../../src/storage/run-reader';
import { RunWriter } from '../../src/storage/run-writer';
import { ROOT, scratch } from '../support/environment';
import { damaged, expectReadOrRefused } from '../support/fuzz';

/** Written by the first release. It is never recorded again: every later release must open it whole. */
const FIXTURE = join(ROOT, 'test/fixtures/format-1.retac');
const TEXT = readFileSync(FIXTURE, 'utf8');
const LINES = TEXT.trimEnd().split('\n');

function fileWith(content) {
  const file = join(scratch(), 'run.retac');
  writeFileSync(file, content);
  return file;
}

function everything(history) {
  return [...history.branches.values()].map((branch) => ({
    view: viewOf(history, branch.id),
    details: [...branch.visits.keys()].map((ref) => detailOf(history, branch, ref)),
  }));
}

test('a run of format 1 opens whole', () => {
  const [main, edited, retaken] = everything(readRun(FIXTURE));
  expect(main.view).toMatchObject({
    question: 'Which appears first?',
    frames: { length: 32 },
    branch: { id: 'main', madeBy: 'scripted', result: { status: 'VERIFIED', answer: 'C', recoveries: 1 } },
    cost: { total: { calls: 12, unknown: 0 } },
    firstFailure: 'check/perception/source_validity/s1.1@0',
    nodes: { length: 32 },
  });
  expect(main.details[0].calls[0].tries.map(({ outcome }) => outcome)).toEqual(['malformed', 'failed', 'accepted']);
  expect(main.details[0].calls[0].request.prompt).toContain('Which appears first?');
  expect(edited.view).toMatchObject({
    branch: { result: { answer: 'A' } },
    edits: [{ node: 'evidence/e1@0', path: 'value', value: 2, stale: false }],
  });
  expect(retaken.view.branch).toMatchObject({ label: 'retook reasoning', parent: 'edit-1' });
  for (const { view } of [main, edited, retaken])
    expect(view.nodes.filter(({ value }) => value === undefined)).toEqual([]);
});

test.each([
  ['Windows line ends and a byte-order mark', `\uFEFF${TEXT.replaceAll('\n', '\r\n')}`],
  ['no final newline', TEXT.trimEnd()],
  ['blank lines', TEXT.replaceAll('\n', '\n\n')],
  ['a torn last line', `${TEXT}{"type":"branch","id":"é`],
])('a run with %s reads the same, and can be appended to', (_, content) => {
  const file = fileWith(content);
  expect(everything(readRun(file))).toEqual(everything(readRun(FIXTURE)));
  const writer = new RunWriter(file);
  writer.append({ type: 'resume', branch: 'main' });
  writer.close();
  expect(viewOf(readRun(file), 'main').branch.status).toBe('STOPPED');
});

test.each([
  ['', /is not a run/],
  ['{"hello": 1}\n', /is not a run/],
  [TEXT.replace('"version":1', '"version":2'), /format version 2. Update/],
  [LINES.with(20, LINES[20].slice(0, 30)).join('\n'), /damaged at line 21: it is not JSON. Restore/],
  [TEXT.replace('"round":0', '"round":"x"'), /damaged at line \d+: round/],
  [LINES.filter((line) => !line.startsWith('{"type":"results"')).join('\n'), /the value of native@0 is missing/],
])('a damaged run is refused with the cause, and left as it is (%#)', (content, message) => {
  const file = fileWith(content);
  expect(() => new RunWriter(file)).toThrow(message);
  expect([readFileSync(file, 'utf8') === content, existsSync(`${file}.lock`)]).toEqual([true, false]);
});

test('whichever lines are lost or repeated, or bytes changed, a run opens or is refused, and never crashes', () => {
  const file = fileWith('');
  const index = fc.nat(LINES.length - 1);
  const swapped = fc
    .array(fc.tuple(index, index), { maxLength: 3 })
    .map((swaps) => swaps.reduce((lines, [to, from]) => lines.with(to, LINES[from]), LINES).join('\n'));
  return expectReadOrRefused(
    fc.oneof(swapped, damaged(TEXT), damaged(TEXT)),
    (content) => {
      writeFileSync(file, content);
      everything(readRun(file));
    },
    200,
  );
});

test('a reader follows a growing file, and one that was replaced', () => {
  const bytes = Buffer.from(TEXT);
  let written = Buffer.byteLength(LINES[0]) + 1;
  const file = fileWith(bytes.subarray(0, written));
  const reader = new RunReader(file);
  for (; written < bytes.length; written += 997) {
    reader.read();
    appendFileSync(file, bytes.subarray(written, written + 997));
  }
  expect(everything(reader.read())).toEqual(everything(readRun(FIXTURE)));
  writeFileSync(file, TEXT.replace('Which appears first?', 'Another question, and a longer one?'));
  expect(reader.read().header.question).toMatch(/^Another/);
});

describe('the lock', () => {
  test('keeps a second writer out until the first closes', () => {
    const file = fileWith(TEXT);
    const writer = new RunWriter(file);
    expect(() => new RunWriter(file)).toThrow(`being written by process ${process.pid}`);
    expect(isLocked(file)).toBe(true);
    writer.close();
    expect(existsSync(`${file}.lock`)).toBe(false);
  });

  test.each([spawnSync(process.execPath, ['-v']).pid, process.pid])(
    'of a dead process is taken over at once, even if its id is ours now (%#)',
    (pid) => {
      const file = fileWith(TEXT);
      mkdirSync(`${file}.lock`);
      writeFileSync(join(`${file}.lock`, `${pid}@x@${encodeURIComponent(hostname())}`), '');
      expect(isLocked(file)).toBe(false);
      new RunWriter(file).close();
      expect(existsSync(`${file}.lock`)).toBe(false);
    },
  );
});
