import { describe, expect, test } from 'vitest';
import { desk, scriptWith, takeCalls, workedExample } from '../../support/desk';
import { sighting } from '../../support/misreading';

const settled = (call) => {
  const { requirements, evidence } = workedExample(call);
  return {
    requirements: requirements.map((one) => ({ ...one, status: 'SUPPORTED' })),
    evidence: [...evidence, { id: 'e3', ...sighting('r3', 'stool', 10) }],
    candidate_answer: 'A',
  };
};
const asPlanner = (call) => workedExample({ ...call, role: 'planner' });
const NO_STEPS = { added_requirements: [], steps: [] };

describe('routing', () => {
  test('`always` refuses an empty plan, and shares the native call with the default', async () => {
    const script = scriptWith({ native: settled, planner: (_, before) => (before === 0 ? NO_STEPS : undefined) });
    const { ask, change, endpoint } = await desk({ script });
    expect(await ask()).toMatchObject({ status: 'DIRECT', answer: 'A' });
    takeCalls(endpoint);

    const forced = await change({ options: { route: 'always' } });
    expect(endpoint.calls[0].prompt).toMatch(/needs at least one step/);
    expect(takeCalls(endpoint).slice(0, 3)).toEqual(['planner', 'planner', 'perceiver']);
    expect(forced).toMatchObject({ status: 'VERIFIED', answer: 'C' });
  });

  test('`never` asks again until there is a guess, and uses no tool', async () => {
    const guess = (call, before) => ({ ...workedExample(call), candidate_answer: before === 0 ? null : 'B' });
    const { ask, endpoint, server } = await desk({ script: scriptWith({ native: guess }) });
    expect(await ask({ route: 'never' })).toMatchObject({ status: 'DIRECT', answer: 'B' });
    expect(endpoint.calls[0].prompt).toMatch(/best guess/);
    expect(takeCalls(endpoint)).toEqual(['native', 'native']);
    expect(server.calls).toEqual([]);
  });

  test('`never` reasons anew after an edit, still without a planner', async () => {
    const guess = (call) => ({ ...workedExample(call), candidate_answer: 'A' });
    const { ask, edit, endpoint } = await desk({ script: scriptWith({ native: guess }) });
    await ask({ route: 'never' });
    takeCalls(endpoint);
    expect(await edit('evidence/e2', { value: 2 })).toMatchObject({ answer: 'B' });
    expect(endpoint.takeRoles()).toEqual(['reasoner', 'plan_check', 'perception_check', 'reason_check']);
  });
});

describe('general planning', () => {
  test('sees no label or evidence, and is asked even when all is supported', async () => {
    const { ask, endpoint } = await desk({ script: scriptWith({ native: settled, general_planning: asPlanner }) });
    expect(await ask({ planning: 'general' })).toMatchObject({ status: 'VERIFIED', answer: 'C' });
    const { role, prompt } = endpoint.calls[1];
    expect(role).toBe('general_planning');
    expect(prompt).toMatch(/r3: When the stool first appears/);
    expect(prompt).not.toMatch(/SUPPORTED|UNRESOLVED|first seen in frame/);
  });

  test('leaves the native answer standing when it wants no tool', async () => {
    const { ask, endpoint } = await desk({ script: scriptWith({ native: settled, general_planning: () => NO_STEPS }) });
    expect(await ask({ planning: 'general' })).toMatchObject({ status: 'DIRECT', answer: 'A' });
    expect(endpoint.takeRoles()).toEqual(['native', 'general_planning']);
  });
});

test.each(['residual', 'general'])('`maxSteps` caps the %s planner', async (planning) => {
  const planner = (call, before) => {
    const { steps } = asPlanner(call);
    const second = { ...steps[0], id: 's2', operation: 'inspect_frames', arguments: {} };
    return { added_requirements: [], steps: before === 0 ? [...steps, second] : steps };
  };
  const { ask, endpoint } = await desk({ script: scriptWith({ planner, general_planning: planner }) });
  const run = await ask({ planning, maxSteps: 1 });
  expect(endpoint.calls[1].prompt).toMatch(/Use 1 at most/);
  expect(run.node('plan').value.steps).toHaveLength(1);
  expect(run.view.cost.total.calls).toBe(11);
});

describe('recovery', () => {
  test('`restart` takes the worked example 12 calls', async () => {
    const { ask, endpoint, server } = await desk();
    const run = await ask({ recovery: 'restart', audit: false });
    const round = ['planner', 'perceiver', 'reasoner', 'plan_check plan s1', 'perception_check e1 e2 s1.1 evidence'];
    expect(takeCalls(endpoint)).toEqual(['native', ...round, ...round, 'reason_check']);
    expect(run).toMatchObject({ status: 'VERIFIED', answer: 'C', recoveries: 1 });
    expect(run.view.cost.total.calls).toBe(12);
    expect(run.node('recovery').value.action).toBe('RESTART');
    expect(server.calls).toHaveLength(2);
  });

  test('`restart` keeps a record that the user edited', async () => {
    const { ask, change } = await desk();
    await ask({ recovery: 'restart', budget: 0 });
    const edits = [{ node: 'record/s1', path: 'earliest_detection_frame', value: 30 }];
    const run = await change({ edits, options: { budget: 1 } });
    expect(run).toMatchObject({ answer: 'A', recoveries: 1 });
    expect(run.node('evidence/s1.1').value.value).toBe(30);
  });

  test('`reflect` makes one decision a round, and then restarts', async () => {
    const general_reflection = (_, before) => ({ decision: before ? 'ACCEPT' : 'RETRY', reason: 'Frame 4 has it.' });
    const { ask, endpoint } = await desk({ script: scriptWith({ general_reflection }) });
    const run = await ask({ recovery: 'reflect' });
    const round = ['planner', 'perceiver', 'reasoner', 'general_reflection'];
    expect(endpoint.calls[5].prompt).toMatch(/Frame 4 has it/);
    expect(endpoint.takeRoles()).toEqual(['native', ...round, ...round]);
    expect(run).toMatchObject({ status: 'VERIFIED', answer: 'C', recoveries: 1 });
    expect(run.view.checks.map(({ stage, result }) => `${stage} ${result}`)).toEqual([
      'reflection FAIL',
      'reflection PASS',
    ]);
  });
});

test("the paper's preset has no audit", async () => {
  const { ask, endpoint } = await desk();
  await ask({ preset: 'paper' });
  expect(takeCalls(endpoint)).toContain('perception_check e1 e2 s1.1 evidence');
});
