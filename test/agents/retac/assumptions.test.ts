import { expect, test } from 'vitest';
import { desk, scriptWith } from '../../support/desk';

const step = {
  id: 's1',
  operation: 'compute_distance',
  arguments: { a: [0, 0, 0], b: [0, 3, 4] },
  targets: ['r3'],
  expected_output: 'The distance',
};
const reading = (unit) => ({
  evidence: [{ requirement_id: 'r3', claim: 'They are 5 apart.', value: 5, unit, tool_field: 'distance' }],
});
const planner = () => ({ steps: [step] });

test("a planner's own numbers are assumptions, which the checks are told; a user's are not", async () => {
  const { ask, edit, endpoint } = await desk({ script: scriptWith({ planner, perceiver: () => reading('unscaled') }) });
  const run = await ask();
  const prompt = (role) => endpoint.calls.findLast((call) => call.role === role).prompt;
  expect(prompt('plan_check')).toMatch(/assumed and not measured: a of s1, b of s1/);
  expect(prompt('reasoner')).toMatch(/Its lengths have no scale. It rests on assumed numbers/);
  expect(run.node('evidence/s1.1').value).toMatchObject({ scale: 'unscaled', assumptions: ['a of s1', 'b of s1'] });

  const edited = await edit('step/s1', { 'arguments.b': [0, 4, 3] });
  expect(edited.node('evidence/s1.1').value.assumptions).toBeUndefined();
  expect(prompt('plan_check')).not.toMatch(/assumed/);
});

test.each(['m', 'meters', 'cm', 'square metres', 'm²', 'ft'])(
  'an unscaled length in %s fails the audit',
  async (unit) => {
    const perceiver = (_, before) => reading(before === 0 ? unit : 'unscaled');
    const { ask } = await desk({ script: scriptWith({ planner, perceiver }) });
    const run = await ask();
    expect(run.node('check/perception/source_validity/s1.1@0').value).toMatchObject({ result: 'FAIL', by: 'audit' });
    expect(run).toMatchObject({ status: 'VERIFIED', recoveries: 1 });
  },
);
