import { describe, expect, test } from 'vitest';
import { desk, scriptWith, takeCalls } from '../../support/desk';
import { misreading, sighting } from '../../support/misreading';
import { verdicts } from '../../support/scripted-endpoint';

/** The worked example with nothing misread. */
const reading = misreading({ seen: { table: 8, lamp: 24 }, sought: 'stool', misread: 4 });
const sound = scriptWith({ perception_check: (call) => verdicts(call) }, reading);
const scripted = (roles) => desk({ script: scriptWith(roles, sound) });
const propose = (action, ...targets) => ({
  proposal: { action, targets, diagnosis: 'It is wrong.', revision: 'Do better.' },
});
const first = (reply) => (call, earlier, usual) => (earlier === 0 ? reply(call, usual) : undefined);
const detect = (id, object, target) => ({
  id,
  operation: 'object_detection',
  arguments: { objects: [object] },
  targets: [target],
  expected_output: `${object} ${id}`,
});
const readsAnything = ({ prompt }) => {
  const [, object, frame] = /"first_frames":\{"(\w+)":(\d+)/.exec(prompt);
  return { evidence: [sighting(/^- (r\d):/m.exec(prompt)[1], object, Number(frame))], unresolved: [], conflicts: [] };
};

const ACQUIRE = ['native', 'planner', 'perceiver', 'reasoner'];
const TO_PERCEPTION = [...ACQUIRE, 'plan_check plan s1', 'perception_check e1 e2 s1.1 evidence'];

describe('routing', () => {
  const settled = (usual, change = {}) => {
    const { requirements, evidence } = usual();
    const all = requirements.map((one) => ({ ...one, status: 'SUPPORTED' }));
    return {
      requirements: all,
      evidence: [...evidence, { id: 'e3', ...sighting('r3', 'stool', 10) }],
      candidate_answer: 'A',
      ...change,
    };
  };

  test('a settled question returns at once; editing its evidence voids the candidate', async () => {
    const { ask, edit, endpoint } = await scripted({ native: (_call, _earlier, usual) => settled(usual) });
    expect(await ask()).toMatchObject({ status: 'DIRECT', answer: 'A' });
    expect(takeCalls(endpoint)).toEqual(['native']);

    const edited = await edit('evidence/e3', { value: 4 });
    expect(takeCalls(endpoint)).toEqual([
      'reasoner',
      'plan_check plan',
      'perception_check e1 e2 e3 evidence',
      'reason_check',
    ]);
    expect(edited).toMatchObject({ status: 'VERIFIED', answer: 'C' });
  });

  test('reopening a requirement sends a settled question to the planner', async () => {
    const { ask, edit, endpoint } = await scripted({ native: (_call, _earlier, usual) => settled(usual) });
    await ask();
    expect(await edit('requirement/r3', { status: 'UNRESOLVED' })).toMatchObject({ status: 'VERIFIED', answer: 'C' });
    expect(takeCalls(endpoint).slice(0, 4)).toEqual(ACQUIRE);
  });

  test('support without evidence is no support', async () => {
    const { ask, endpoint } = await scripted({
      native: (_call, _earlier, usual) => settled(usual, { evidence: usual().evidence }),
    });
    expect(await ask()).toMatchObject({ status: 'VERIFIED', answer: 'C' });
    expect(endpoint.calls[1].prompt).toContain('r3 (UNRESOLVED)');
  });
});

test('REREASON redoes the reasoning and its check, and nothing else', async () => {
  const { ask, endpoint } = await scripted({
    reasoner: first((_, usual) => ({ ...usual(), candidate_answer: 'B' })),
    reason_check: first((call) =>
      verdicts(call, { answer_consistency: 'The claims say C.' }, propose('REREASON', 'z1')),
    ),
  });
  expect(await ask()).toMatchObject({ status: 'VERIFIED', answer: 'C', recoveries: 1 });
  expect(endpoint.calls.at(-2).prompt).toMatch(/Answered B.*It is wrong.*Do better/s);
  expect(endpoint.calls.at(-1).criteria).toHaveLength(3);
  expect(takeCalls(endpoint)).toEqual([...TO_PERCEPTION, 'reason_check', 'reasoner', 'reason_check']);
});

test('REPERCEIVE reads the targeted step again, and runs no operation', async () => {
  const { ask, endpoint, server } = await scripted({
    planner: () => ({ steps: [detect('s1', 'stool', 'r3'), detect('s2', 'lamp', 'r2')] }),
    perceiver: readsAnything,
    perception_check: first((call) => verdicts(call, { 's2.1': 'Misread.' }, propose('REPERCEIVE', 's2'))),
  });
  expect(await ask()).toMatchObject({ status: 'VERIFIED', recoveries: 1 });
  expect(endpoint.calls[7].prompt).toMatch(/"lamp".*was rejected/s);
  // The reading came out equal, so coverage is still valid.
  expect(takeCalls(endpoint).slice(7)).toEqual(['perceiver', 'reasoner', 'perception_check s2.1', 'reason_check']);
  expect(server.calls).toHaveLength(2);
});

test('REPLAN keeps an unchanged step with its id, reading and verdicts, though the planner renames it', async () => {
  const { ask, endpoint, server } = await scripted({
    planner: (_, earlier) =>
      earlier === 0 ? undefined : { steps: [detect('s1', 'lamp', 'r2'), detect('s2', 'stool', 'r3')] },
    perceiver: readsAnything,
    perception_check: first((call) => verdicts(call, { evidence: 'The lamp is doubtful.' }, propose('REPLAN', 'r2'))),
  });
  const run = await ask();
  expect(takeCalls(endpoint)).toEqual([
    ...TO_PERCEPTION,
    'planner',
    'perceiver',
    'reasoner',
    'plan_check plan s3',
    'perception_check s3.1 evidence',
    'reason_check',
  ]);
  expect(server.calls.map((call) => call.arguments.objects)).toEqual([['stool'], ['lamp']]);
  expect(run.node('step/s1')).toMatchObject({ ref: 'step/s1@0', rounds: [0, 1], replaced: false });
  expect(run).toMatchObject({ status: 'VERIFIED', answer: 'C' });
});

test('a failed plan check stops verification, and leads to REPLAN', async () => {
  const { ask, endpoint } = await scripted({
    plan_check: first((call) => verdicts(call, { plan: 'Too little.' }, propose('REPLAN'))),
  });
  await ask();
  expect(takeCalls(endpoint)).toEqual([
    ...ACQUIRE,
    'plan_check plan s1',
    'planner',
    'reasoner',
    'plan_check plan',
    'perception_check e1 e2 s1.1 evidence',
    'reason_check',
  ]);
});

test('native evidence that fails is retired and planned for, whatever was proposed', async () => {
  const { ask, endpoint } = await scripted({
    planner: (_, earlier, usual) =>
      earlier === 0 ? undefined : { steps: [...usual().steps, detect('s2', 'table', 'r1')] },
    perceiver: readsAnything,
    perception_check: first((call) => verdicts(call, { e1: 'No table there.' }, propose('REPERCEIVE', 'e1'))),
  });
  const run = await ask();
  expect(run.node('recovery').value).toMatchObject({ action: 'REPLAN', retired: ['e1'] });
  expect([run.node('evidence/e1').replaced, run.node('requirement/r1').value.status]).toEqual([true, 'UNRESOLVED']);
  expect(run.node('requirement/r1').state).toBe('recomputed');
  expect(endpoint.calls[8].prompt).not.toMatch(/^- e1/m);
  expect(takeCalls(endpoint).slice(6)).toEqual([
    'planner',
    'perceiver',
    'reasoner',
    'plan_check plan s2',
    'perception_check s2.1 evidence',
    'reason_check',
  ]);
});

describe('an upstream concern', () => {
  const upstream_concern = {
    stage: 'perception',
    criterion: 'source_validity',
    target: 's1.1',
    reason: 'It looks odd.',
  };
  const reason_check = first((call) =>
    verdicts(call, { evidence_support: 'Odd.' }, { ...propose('REREASON', 'z1'), upstream_concern }),
  );
  const TO_RECHECK = [...TO_PERCEPTION, 'reason_check', 'perception_check s1.1'];

  test("that holds up has the upstream stage's proposal applied", async () => {
    const perception_check = (call, earlier) =>
      earlier === 1 ? verdicts(call, { 's1.1': 'Indeed.' }, propose('REPERCEIVE', 's1.1')) : undefined;
    const { ask, endpoint } = await scripted({ reason_check, perception_check });
    const run = await ask();
    expect(endpoint.calls[7].prompt).toContain('It looks odd.');
    expect(takeCalls(endpoint)).toEqual([
      ...TO_RECHECK,
      'perceiver',
      'reasoner',
      'perception_check s1.1',
      'reason_check',
    ]);
    expect(run.view.checks[3].verdicts).toMatchObject([{ result: 'FAIL', origin: 'recheck' }]);
  });

  test('that does not is not checked a third time', async () => {
    const { ask, endpoint } = await scripted({ reason_check });
    expect(await ask()).toMatchObject({ status: 'VERIFIED' });
    expect(takeCalls(endpoint)).toEqual([...TO_RECHECK, 'reasoner', 'reason_check']);
  });
});

test('the budget counts actions, and the last state is still checked', async () => {
  const { ask, endpoint } = await scripted({
    reasoner: (_, earlier, usual) => ({ ...usual(), candidate_answer: ['A', 'B', null][earlier] }),
    reason_check: (call) => verdicts(call, { answer: 'No.' }, propose('REREASON')),
  });
  // The last round has no answer, so the one before it is returned.
  expect(await ask()).toMatchObject({ status: 'UNVERIFIED', answer: 'B', recoveries: 2 });
  expect(takeCalls(endpoint).slice(6)).toEqual([
    'reason_check',
    'reasoner',
    'reason_check',
    'reasoner',
    'reason_check',
  ]);
});

test('a missing verdict is UNKNOWN, an unasked one is ignored, and no proposal ends the run', async () => {
  const stray = { criterion: 'source_validity', target: 'e9', result: 'FAIL', reason: '' };
  const { ask } = await scripted({
    perception_check: (call) => ({ criteria: [...verdicts(call).criteria.slice(1), stray] }),
  });
  const run = await ask();
  expect(run).toMatchObject({
    status: 'UNVERIFIED',
    answer: 'C',
    recoveries: 0,
    note: expect.stringMatching(/proposed nothing/),
  });
  expect(run.view.checks.at(-1).verdicts.map(({ result }) => result)).toEqual(['UNKNOWN', 'PASS', 'PASS', 'PASS']);
});

test('a step that only feeds another is not read; a failed one gives a record that the checks see', async () => {
  const { ask, endpoint } = await scripted({
    planner: () => ({
      steps: [
        {
          ...detect('s1', 'stool', 'r3'),
          arguments: { objects: ['stool'], frame_ids: { ref: 's2', field: 'frame_ids' } },
        },
        { id: 's2', operation: 'inspect_frames', arguments: { frame_ids: [5, 4] }, targets: [], expected_output: '' },
        {
          id: 's3',
          operation: 'inspect_frames',
          arguments: { frame_ids: { ref: 's2', field: 'nothing' } },
          targets: [],
          expected_output: '',
        },
      ],
    }),
  });
  const run = await ask();
  expect(run.node('record/s1')).toMatchObject({ value: { frame_ids: [4, 5] }, reads: ['step/s1@0', 'record/s2@0'] });
  expect(endpoint.calls.filter(({ role }) => role === 'perceiver')).toHaveLength(1);
  expect(endpoint.calls.at(-2).prompt).toContain('the record of s2 has no value at');
});

test.each([
  ['an unknown operation', [{ ...detect('s1', 'stool', 'r3'), operation: 'fly' }], /no operation "fly"/],
  [
    'an unknown frame',
    [{ ...detect('s1', 'stool', 'r3'), arguments: { objects: ['a'], frame_ids: [33] } }],
    /no frame 33/,
  ],
  [
    'an unknown step',
    [{ ...detect('s1', 'stool', 'r3'), arguments: { objects: { ref: 's7' } } }],
    /s7, which is not a step/,
  ],
  ['a cycle', [{ ...detect('s1', 'stool', 'r3'), arguments: { objects: { ref: 's1' } } }], /cycle/],
  ['an unknown target', [detect('s1', 'stool', 'r9')], /r9, which is not a requirement/],
  ['a repeated id', [detect('s1', 'stool', 'r3'), detect('s1', 'lamp', 'r3')], /used twice/],
])('a plan with %s is asked for again with the error', async (_, steps, error) => {
  const { ask, endpoint } = await scripted({ planner: first(() => ({ steps })) });
  const run = await ask();
  expect(endpoint.calls[2].body.messages.at(-1).content).toMatch(error);
  expect([run.status, run.view.cost.total.calls]).toEqual(['VERIFIED', 8]);
});

describe("a user's edit", () => {
  test('that a check blames ends the run, and is not overwritten', async () => {
    const perception_check = (call) =>
      call.prompt.includes('"by_user":true')
        ? verdicts(call, { 's1.1': 'Not so.' }, propose('REPERCEIVE', 's1'))
        : undefined;
    const { ask, edit } = await scripted({ perception_check });
    await ask();
    const run = await edit('evidence/s1.1', { value: 30 });
    expect(run).toMatchObject({
      status: 'UNVERIFIED',
      answer: 'A',
      recoveries: 0,
      note: expect.stringMatching(/blames your edit of evidence\/s1.1/),
    });
  });

  test('survives a new reading of its step, and a plan that drops the step', async () => {
    let faults = [];
    const { ask, edit } = await scripted({
      planner: (_, earlier) => (earlier === 0 ? undefined : { steps: [] }),
      perception_check: (call) => faults.shift()?.(call),
    });
    await ask();
    faults = ['REPERCEIVE', 'REPLAN'].map(
      (action) => (call) => verdicts(call, { evidence: 'Thin.' }, propose(action, 'r3')),
    );
    const run = await edit('evidence/s1.1', { value: 30 });
    expect(run).toMatchObject({ status: 'VERIFIED', answer: 'A', recoveries: 2 });
    expect(run.node('evidence/s1.1')).toMatchObject({ rounds: [0, 1, 2], value: { value: 30 } });
  });

  test('of a verdict overrules the check', async () => {
    const { ask, edit, endpoint } = await desk();
    await ask({ budget: 0 });
    takeCalls(endpoint);
    expect(await edit('check/perception/source_validity/s1.1', { result: 'PASS' })).toMatchObject({
      status: 'VERIFIED',
      answer: 'A',
    });
    expect(takeCalls(endpoint)).toEqual(['reason_check']);
  });
});
