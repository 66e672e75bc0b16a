import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { desk } from '../../support/desk';
import { nonsense } from '../../support/nonsense';
import { QUESTIONS, ROOM, scriptedGca, trueDetector } from '../../support/scripted-gca';

const WORDS = ['s1', 's2', 's3', 's4', 'A', 'tv', 'chair', 'code', 'object_points', 'object_pose', 'camera_motion'];
const ODD = ['result.center', 'return inputs', 'return frame', '__proto__', 'constructor', 'a[', '', '{{ x }}'];

test('well-formed nonsense from any role ends in a clear status, never a crash', async () => {
  const script = nonsense(scriptedGca(), [...WORDS, ...ODD]);
  const { ask, file } = await desk({ script, tools: trueDetector, profile: { imageSize: 32 } });
  const questions = Object.values(QUESTIONS);
  const statuses = new Set();
  for (let runs = Number(process.env.RETAC_PROPERTY_RUNS ?? 24); runs > 0; runs--) {
    rmSync(file, { force: true });
    const { question, choices } = questions[runs % questions.length];
    const { status, note = '' } = await ask({ question, choices, media: [ROOM], agent: 'gca', maxTurns: 4 });
    expect(`${status} ${note}`).toMatch(/^(ANSWERED|UNVERIFIED The solver|FAILED scripted gave no usable)/);
    statuses.add(status);
  }
  expect([...statuses]).toEqual(expect.arrayContaining(['ANSWERED', 'FAILED']));
}, 600_000);
