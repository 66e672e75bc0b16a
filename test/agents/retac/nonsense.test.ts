import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { viewOf } from '../../../src/runs/view';
import { readRun } from '../../../src/storage/run-reader';
import { desk, workedExample } from '../../support/desk';
import { nonsense } from '../../support/nonsense';

const WORDS = [
  'r1',
  'r3',
  'e1',
  's1',
  's1.1',
  'z1',
  'A',
  'plan',
  'evidence',
  'answer',
  'source_validity',
  'object_detection',
  'inspect_frames',
  'detections.0.box',
  'argmin',
  'divide',
  '__proto__',
  'constructor',
  'a[',
  '',
  '{{ x }}',
];

test('well-formed nonsense from any role ends in a clear status, never a crash', async () => {
  const { ask, file } = await desk({
    script: nonsense(workedExample, WORDS),
    profile: { imageSize: 32 },
  });
  const statuses = new Set();
  for (let runs = Number(process.env.RETAC_PROPERTY_RUNS ?? 60); runs > 0; runs--) {
    rmSync(file, { force: true });
    const { status, answer, note = '' } = await ask();
    expect(`${status} ${note}`).toMatch(/^(DIRECT|VERIFIED|UNVERIFIED The |FAILED scripted gave no usable)/);
    expect(['A', 'B', 'C', null]).toContain(answer);
    expect(viewOf(readRun(file)).branch.status).toBe(status);
    statuses.add(status);
  }
  expect([...statuses]).toEqual(expect.arrayContaining(['UNVERIFIED', 'FAILED']));
}, 600_000);
