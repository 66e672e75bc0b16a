// A real llama.cpp server with a real, tiny model that cannot see: it tests the protocol, never an answer.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readRun } from '../../../src/storage/run-reader';
import { retac } from '../../support/cli';
import { scratch, testData } from '../../support/environment';
import { EYES, serveBlindModel } from '../../support/llama';
import { scriptedEndpoint } from '../../support/scripted-endpoint';
import { QUESTIONS } from '../../support/scripted-gca';
import { step } from './support';

const box = (left) => ({ frame_id: 1, object: 'shelf', box: [left, 100, left + 300, 900], score: 0.9 });
const STEPS = [
  step('a', 'detect_described', { objects: ['shelf'] }),
  step('b', 'read_text', { frame_ids: [2], box: [0, 0, 90, 60] }),
  step('c', 'code', { goal: 'The area of the box.', inputs: ['a'] }),
];
/** Enough to reach each role, which the blind model never would. */
const script = ({ role, prompt }) =>
  ({
    analyst: QUESTIONS.object.constraint,
    solver: prompt.includes('Done: a b c') ? { candidate_answer: 'A' } : { steps: STEPS },
    detector: { detections: [box(0), box(500)] },
    chooser: { index: 2 },
    reader: { text: '' },
    coder: { code: 'return boxArea(inputs.a.detections[0].box)' },
  })[role];

test("on MindCube's images, each role's request is accepted, and the run ends in a clear status", async (context) => {
  const data = testData(context, 'mindcube-samples');
  const { question, images } = JSON.parse(
    readFileSync(join(data, 'MindCube_tinybench_3rows.jsonl'), 'utf8').split('\n')[0],
  );
  const blind = await serveBlindModel(...EYES, '-c', '4096');
  const endpoint = await scriptedEndpoint(script);
  onTestFinished(() => endpoint.close());
  const folder = scratch();
  writeFileSync(
    join(folder, 'models.json'),
    JSON.stringify({ profiles: { blind, scripted: { baseUrl: endpoint.url } } }),
  );
  // The catalogue of operations would take it a minute to read. Their schemas are still sent.
  mkdirSync(join(folder, '.retac/prompts/gca'), { recursive: true });
  writeFileSync(join(folder, '.retac/prompts/gca/solver.md'), '{{ question }} Done: {{ results | map: "id" | join }}');
  // The blind solver may ask for anything, and nothing is to be downloaded for it.
  const options = ['--detector', 'model', '--geometry', 'files', '--max-turns', '2', '--json'];
  const asking = [
    'run',
    ...images.map((image) => join(data, image)),
    '--question',
    question,
    '--agent',
    'gca',
    ...options,
  ];
  const CLEAR = /^(ANSWERED|UNVERIFIED The solver|FAILED blind gave no usable)/;
  const outcomeOf = async (...args) => {
    const { status, note } = (await retac(folder, args)).json();
    return `${status} ${note}`;
  };

  expect(await outcomeOf(...asking, '--model', 'blind', '--out', 'blind.retac')).toMatch(CLEAR);
  expect(await outcomeOf(...asking, '--model', 'scripted', '--out', 'run.retac')).toMatch(/^ANSWERED/);
  for (const role of ['solver', 'chooser', 'reader', 'coder']) {
    const outcome = await outcomeOf(
      'rerun',
      'run.retac',
      '--branch',
      'main',
      '--role-model',
      `${role}=blind`,
      '--json',
    );
    expect(outcome, role).toMatch(CLEAR);
    const calls = [...readRun(join(folder, 'run.retac')).calls.values()];
    const tries = calls.flatMap(({ request, tries }) =>
      request.role === role && request.model.name === 'blind' ? tries : [],
    );
    expect([...new Set(tries.map(({ reply }) => reply[0]))], role).toEqual(['{']);
  }
});
