import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { reasoner } from '../../src/agents/retac/roles';
import { detailOf } from '../../src/runs/detail';
import { inputsOf, previewChange } from '../../src/runs/preview';
import { tryTimes } from '../../src/runs/spread';
import { viewOf } from '../../src/runs/view';
import { readRun } from '../../src/storage/run-reader';
import { desk, scriptWith, takeCalls } from '../support/desk';

async function asked(options, asking = { budget: 0 }) {
  const opened = await desk(options);
  const run = await opened.ask(asking);
  takeCalls(opened.endpoint);
  return { ...opened, run };
}
const why = ({ history, view }, node) =>
  detailOf(history, history.branches.get(view.branch.id), node).why.map(({ text }) => text);

test('releasing an edit restores the old result at no cost', async () => {
  const { edit, change, endpoint } = await asked();
  await edit('evidence/s1.1', { value: 4 });
  takeCalls(endpoint);
  expect(await change({ release: ['evidence/s1.1'] })).toMatchObject({ answer: 'A', view: { edits: [] } });
  expect(takeCalls(endpoint)).toEqual([]);
});

test('an edit whose value is no longer reached is kept, reported and not applied', async () => {
  const { edit, rerun, writePrompt, host } = await asked();
  await edit('evidence/s1.1', { value: 4 });
  writePrompt('perceiver', '{{ record | json }}');
  expect(await rerun()).toMatchObject({ answer: 'A', view: { edits: [{ stale: true }] } });
  host.promptFolder += '-none';
  expect(await rerun()).toMatchObject({
    answer: 'C',
    view: { edits: [{ stale: false }], cost: { new: { calls: 0 } } },
  });
});

test('a new prompt reruns its role, and the change stops where the reply is equal', async () => {
  const { rerun, edit, writePrompt, endpoint } = await asked({}, {});
  writePrompt('reasoner', `Think hard.\n${reasoner.template}`);
  await edit('requirement/r1', { status: 'SUPPORTED' });
  expect(takeCalls(endpoint), "an edit keeps its branch's templates").toEqual([]);
  const run = await rerun();
  expect(takeCalls(endpoint)).toEqual(['reasoner', 'reasoner']);
  expect([run.view.branch.label, why(run, 'reasoning@0')]).toEqual(['new reasoner prompt', ['The prompt changed.']]);
});

test('a role, or one call, can be given another model', async () => {
  const { rerun, endpoint } = await asked();
  const modelsCalled = () => endpoint.calls.splice(0).map(({ role, body }) => `${role} ${body.model}`);
  await rerun({ options: { roleModels: { plan_check: 'other' } } });
  expect(modelsCalled()).toEqual(['plan_check other']);
  const run = await rerun({ retakes: [{ node: 'evidence/s1.1', model: 'other' }] });
  expect(modelsCalled()).toEqual(['perceiver other']);
  expect([run.view.branch.madeBy, why(run, 'reading/s1')]).toEqual([
    'scripted + other',
    ['The model changed.', 'You asked for it again.'],
  ]);
});

test('a retake from an older branch is asked anew too', async () => {
  const { rerun, endpoint } = await asked();
  for (let times = 0; times < 2; times++) await rerun({ branch: 'main', retakes: [{ node: 'check/planning' }] });
  expect(takeCalls(endpoint)).toEqual(['plan_check plan s1', 'plan_check plan s1']);
});

test('a recovery says why it ran', async () => {
  const { run } = await asked({}, {});
  expect(why(run, 'reading/s1@1')).toEqual(['It now reads recovery.', 'The agent asked again (attempt 2).']);
});

test('a preview says when this release would build a request differently', async () => {
  const { host, file, run } = await asked();
  const history = readRun(file);
  const reasoning = history.branches.get('main').visits.get('reasoning@0');
  history.results.delete(reasoning.key);
  reasoning.key = run.node('native').key;
  expect((await previewChange(host, { file, history }, {})).willRun[0].why[0].text).toMatch(
    /this release builds the request differently/,
  );
});

test('trying a call several times gives its spread, stops after it, and leaves the newest branch alone', async () => {
  const script = scriptWith({
    reasoner: (_, earlier, usual) => ({ ...usual(), candidate_answer: earlier === 2 ? 'B' : 'A' }),
  });
  const { host, file, endpoint } = await asked({ script });
  expect(await tryTimes(host, file, { node: 'reasoning', times: 3 })).toEqual([
    { summary: 'Answer A table', branches: ['try-1', 'try-3'] },
    { summary: 'Answer B lamp', branches: ['try-2'] },
  ]);
  expect(takeCalls(endpoint)).toEqual(['reasoner', 'reasoner', 'reasoner']);
  expect(await tryTimes(host, file, { times: 2 })).toMatchObject([{ summary: 'A, UNVERIFIED' }]);
  expect(takeCalls(endpoint)).toHaveLength(12);
  expect(viewOf(readRun(file))).toMatchObject({ branch: { id: 'main' }, branches: { length: 1 } });
});

test("a call's template variables can be had without calling anything", async () => {
  const { host, file } = await asked();
  const inputs = await inputsOf(host, { file, history: readRun(file) }, 'main', 'reasoning');
  expect(reasoner.inputs.parse(inputs).evidence.map(({ value }) => value)).toEqual([8, 24, 10]);
});

test.each([
  ['evidence/e7', { value: 1 }, /no node "evidence\/e7". It has native, /],
  ['evidence/e1@3', { value: 1 }, /no node/],
  ['evidence/e1', { valeu: 1 }, /no field "valeu".*value, claim/],
  ['evidence/e1', { source: 's1' }, /no field "source"/],
  ['evidence/e1', { '__proto__.x': 1 }, /no field/],
  ['evidence/e1', { 'value.deep': 1 }, /no field/],
  ['evidence/e1', { value: {} }, /malformed: value/],
  ['evidence/e1', { frame_ids: [40] }, /no frame 40/],
  ['evidence/e1', { 'frame_ids.999999999': 1 }, /no field/],
  ['evidence/e1', { requirement_id: 'r8' }, /must be one of r1, r2, r3/],
  ['requirement/r1', { status: 'DONE' }, /SUPPORTED/],
  ['step/s1', { operation: 'fly' }, /no operation "fly"/],
  ['step/s1', { 'arguments.objekts': [] }, /objekts/],
  ['record/s1', { 'detections.0.box': [9, 9, 1, 1] }, /x0 <= x1/],
  ['reasoning', { 'claims.0.conclusoin': '' }, /no field/],
  ['recovery', { action: 'REPLAN' }, /cannot be edited/],
])('the edit of %s to %j is refused, and nothing is written', async (node, values, message) => {
  const { edit, file } = await asked({}, {});
  const before = readFileSync(file);
  await expect(edit(node, values)).rejects.toMatchObject({ kind: 'input', message: expect.stringMatching(message) });
  expect(readFileSync(file).equals(before)).toBe(true);
});
