import { expect, test } from 'vitest';
import { detailOf } from '../../../src/runs/detail';
import { desk, settings, takeCalls } from '../../support/desk';

const FIRST_ROUND = ['native', 'planner', 'perceiver', 'reasoner', 'plan_check plan s1'];

test.each([
  [true, 'perception_check e1 e2 evidence'],
  [false, 'perception_check e1 e2 s1.1 evidence'],
])('the worked example makes exactly its 10 calls (audit: %s)', async (audit, firstCheck) => {
  const { ask, endpoint, server } = await desk();
  const run = await ask({ audit });
  const frames = endpoint.calls.map((call) => call.frames);

  expect(takeCalls(endpoint)).toEqual([
    ...FIRST_ROUND,
    firstCheck,
    'perceiver',
    'reasoner',
    'perception_check s1.1 evidence',
    'reason_check',
  ]);
  expect(run).toMatchObject({ status: 'VERIFIED', answer: 'C', recoveries: 1 });
  expect(run.view.cost.total.calls).toBe(10);
  expect(server.calls).toHaveLength(1);
  expect([run.node('evidence/s1.1@0'), run.node('evidence/s1.1@1'), run.node('evidence/e1')]).toMatchObject([
    { value: { value: 10 }, replaced: true },
    { value: { value: 4, source: 's1' }, replaced: false },
    { value: { value: 8, source: 'native' }, replaced: false },
  ]);
  expect(run.view.firstFailure).toBe('check/perception/source_validity/s1.1@0');
  expect(run.view.checks.at(-2).verdicts.map(({ origin }) => origin)).toEqual(['cached', 'cached', 'fresh', 'fresh']);
  expect([frames[0].length, frames[1], frames[2], frames[8], frames[9]]).toEqual([
    32,
    [],
    [1, 2, 3, 4, 5, 10],
    [4],
    [],
  ]);
});

test('the native call is told of no tool, and the plan check of no evidence', async () => {
  const { ask, endpoint } = await desk();
  await ask();
  const prompt = (role) => endpoint.calls.find((call) => call.role === role).prompt;
  expect(prompt('planner')).toMatch(/object_detection/);
  expect(prompt('native')).not.toMatch(/object_detection|inspect_frames/);
  expect(prompt('plan_check')).not.toMatch(/first seen in frame/);
});

test('with no budget it ends wrong after 6 calls, and the edit costs exactly 3', async () => {
  const { ask, edit, preview, endpoint, server } = await desk();
  expect(await ask({ budget: 0 })).toMatchObject({
    status: 'UNVERIFIED',
    answer: 'A',
    note: expect.stringMatching(/budget/),
  });
  expect(takeCalls(endpoint)).toHaveLength(6);

  const forecast = await preview({ edits: settings('evidence/s1.1', { value: 4 }) });
  expect(forecast.willRun).toMatchObject([
    { node: 'reasoning@0', why: [{ text: expect.stringMatching(/s1.1 was edited: value 10 → 4/) }] },
  ]);
  expect(forecast.mayRun).toContain('check/perception/source_validity/s1.1@0');
  expect(forecast.kept).toEqual(
    expect.arrayContaining(['record/s1@0', 'check/planning@0', 'check/perception/source_validity/e1@0']),
  );
  expect(forecast.advice).toEqual([expect.stringMatching(/claim/)]);
  expect(takeCalls(endpoint)).toEqual([]);

  const edited = await edit('evidence/s1.1', { value: 4 });
  expect(endpoint.calls[1].frames, 'the check sees the frame that the user named').toEqual([4]);
  expect(takeCalls(endpoint)).toEqual(['reasoner', 'perception_check s1.1 evidence', 'reason_check']);
  expect(server.calls).toHaveLength(1);
  expect(edited).toMatchObject({ status: 'VERIFIED', answer: 'C', recoveries: 0 });
  expect(edited.node('evidence/s1.1')).toMatchObject({
    state: 'edited',
    value: { value: 4, tool_field: null, by_user: true },
  });
  expect(edited.view.cost).toMatchObject({ total: { calls: 7 }, new: { calls: 3 } });
  expect(edited.view.branches.map(({ result }) => result.answer)).toEqual(['A', 'C']);
  const { previous } = detailOf(edited.history, edited.history.branches.get('edit-1'), 'reasoning');
  expect(previous.differences).toContainEqual({ path: 'candidate_answer', before: 'A', after: 'C' });
});
