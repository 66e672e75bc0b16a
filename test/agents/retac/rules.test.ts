import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseQuestion } from '../../../src/agents/retac/rules/question';
import { desk } from '../../support/desk';
import { ROOT, testData } from '../../support/environment';

const parse = (question, choices = []) =>
  parseQuestion({ question, choices: choices.map((text) => ({ letter: '', text })) });
const ORDER = 'What will be the first-time appearance order of the following categories in the video: bed, sofa, tv?';

test.each([
  ['Which of a bed, an sofa and the tv appears first?', 'first'],
  ['Which appears first in the video: the bed, the sofa, or the TV?', 'first'],
  ['which object shows up first? bed, sofa or tv', 'first'],
  ['Which of the following objects is seen first: bed, sofa, tv', 'first'],
  ['Which of these appears first — a bed, a sofa or a tv?', 'first'],
  ['Does the bed, the sofa or the tv appear first?', 'first'],
  ['In what order do the bed, the sofa and the tv appear?', 'order'],
  [ORDER, 'order'],
])('the rules read %j', (question, wants) => {
  expect(parse(question)).toMatchObject({ wants, objects: ['bed', 'sofa', 'tv'] });
});

test.each([
  ['How many chairs are there?', []],
  ['What colour is the chair that appears first?', ['red', 'blue']],
  ['Which appears first?', []],
  ['Which appears first after the door opens?', ['bed', 'tv']],
  ['Which appears last?', ['bed', 'tv']],
])('the rules refuse %j', (question, choices) => {
  expect(parse(question, choices)).toBeUndefined();
});

test("the rules know every one of VSI-Bench's order questions, and take no other for one", (context) => {
  const rows = readFileSync(testData(context, 'vsi-bench/test.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const misjudged = rows.filter(({ question, options, question_type }) => {
    const parsed = parse(
      question,
      (options ?? []).map((option) => option.slice(3)),
    );
    return (parsed?.objects.length === 4) !== (question_type === 'obj_appearance_order');
  });
  expect(misjudged).toEqual([]);
});

const byRules = async (sightings, asking = {}) => {
  const opened = await desk({ sightings });
  return { ...opened, run: await opened.ask({ model: 'rules', choices: Object.keys(sightings), ...asking }) };
};

test('an answer by the rules says so, and any edit flows through to it', async () => {
  const { run, edit, server } = await byRules({ bed: [9], sofa: [3], tv: [20] });
  expect(run).toMatchObject({ status: 'VERIFIED', answer: 'B', view: { branch: { madeBy: 'rule-based' } } });
  expect(await edit('evidence/s3.1', { value: 2 })).toMatchObject({ status: 'VERIFIED', answer: 'C' });
  expect(await edit('record/s1', { 'detections.0.frame_id': 1 })).toMatchObject({ status: 'VERIFIED', answer: 'A' });
  expect(server.calls).toHaveLength(3);
  expect(await edit('step/s1', { 'arguments.objects': ['tv'] })).toMatchObject({
    answer: 'C',
    view: { edits: [{ stale: false }, { stale: true }, { stale: false }] },
  });
});

test('one doubtful box fails, and REPLAN raises the threshold for that object alone', async () => {
  const { run, server } = await byRules({
    bed: [[2, 0.6], [4, 0.7], 9],
    sofa: [
      [5, 0.8],
      [6, 0.8],
    ],
  });
  expect(run).toMatchObject({ status: 'VERIFIED', answer: 'B', recoveries: 1 });
  expect(server.calls.slice(2).map((call) => call.arguments)).toEqual([{ objects: ['bed'], box_threshold: 0.705 }]);
});

test('an object that is not found is sought once more, and then the rules do not guess', async () => {
  const { run } = await byRules({ bed: [], sofa: [5] });
  expect(run).toMatchObject({
    status: 'UNVERIFIED',
    answer: null,
    recoveries: 1,
    note: expect.stringMatching(/bed was not detected/),
  });
});

test('a tie for first place has no answer; a tie further back does not matter', async () => {
  expect((await byRules({ bed: [3], sofa: [3], tv: [9] })).run).toMatchObject({
    answer: null,
    note: expect.stringMatching(/bed and sofa are tied at frame 3/),
  });
  expect((await byRules({ bed: [9], sofa: [3], tv: [9] })).run).toMatchObject({ status: 'VERIFIED', answer: 'B' });
});

test.each([
  [['tv, bed, sofa', 'sofa, bed, tv'], 'B'],
  [['bed, sofa, tv', 'sofa, bed, tv'], null],
  [[], null],
])('with a tie, the order among %j is %j', async (choices, answer) => {
  expect((await byRules({ bed: [3], sofa: [3], tv: [9] }, { question: ORDER, choices })).run.answer).toBe(answer);
});

test('without choices the answer is the name', async () => {
  expect((await byRules({ bed: [8], sofa: [3], tv: [9] }, { question: ORDER, choices: [] })).run.answer).toBe(
    'sofa, bed, tv',
  );
});

test('a prompt cannot change a reply of the rules', async () => {
  const { rerun, writePrompt } = await byRules({ bed: [9], sofa: [3] });
  writePrompt('reasoner', 'Say A.');
  expect(await rerun()).toMatchObject({ answer: 'B', view: { cost: { new: { calls: 0 } } } });
});

test('another question is refused before a run is made', async () => {
  const { ask, file } = await desk();
  await expect(ask({ model: 'rules', question: 'What colour is the room?' })).rejects.toThrow(/choose a model/);
  expect(existsSync(file)).toBe(false);
});

test.each([
  [3, 'C'],
  [9, 'A'],
])('a choice that names no object is not searched for (the sofa in frame %i gives %s)', async (frame, answer) => {
  const choices = ['the bed', 'the sofa', 'They appear at the same time', 'Neither of them'];
  const { run, server } = await byRules({ bed: [3], sofa: [frame] }, { choices });
  expect([run.status, run.answer, server.calls.length]).toEqual(['VERIFIED', answer, 2]);
});

test("an edit of the first release's rule-based run still reaches its answer", async () => {
  const { file, edit } = await desk();
  copyFileSync(join(ROOT, 'test/fixtures/format-1-rules.retac'), file);
  const { answer, view } = await edit('evidence/s1.1', { value: 1 });
  expect([answer, view.edits]).toMatchObject(['A', [{ stale: false }]]);
});
