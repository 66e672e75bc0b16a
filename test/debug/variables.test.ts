import { expect, test } from 'vitest';
import { recompute } from '../../src/runs/recompute';
import { isLocked } from '../../src/storage/lock';
import { readRun } from '../../src/storage/run-reader';
import { debugging } from './rig';

const EVIDENCE = ['State', 'evidence/s1.1'];

async function atFailure(how = 'attach', options) {
  const rig = await debugging(options);
  await rig.breakWhen('stage');
  await rig[how]();
  await rig.go('continue');
  rig.endpoint.takeRoles();
  return rig;
}

test('the state has the nodes so far, and no later one', async () => {
  const { values, walk, evaluate } = await atFailure();
  expect(await values('State')).toMatchObject({ 'evidence/s1.1': 'plant: frame 10', reasoning: 'Answer A clock' });
  expect(await values(...EVIDENCE)).toMatchObject({ value: '10', frame_ids: '[10]' });
  expect(await values('Request', 'prompt')).toHaveProperty('1', expect.stringContaining('You check evidence'));
  await walk('stepBack', 'stepBack', 'stepBack');
  expect(await values('State')).not.toHaveProperty('reasoning');
  await expect(evaluate('reasoning')).rejects.toThrow('Nothing here is named "reasoning"');
});

test.for(['attach', 'launch'])('after %s, edits make one branch, with breakpoints in force', async (how) => {
  const rig = await atFailure(how);
  const file = how === 'attach' ? rig.saved : rig.live;
  await rig.walk('stepBack');
  expect(await rig.set(EVIDENCE, 'value', '4')).toMatchObject({ value: '4' });
  expect(rig.output.at(-1)).toMatch(/^1 edit waiting.* Reruns 1 call.* Reword the claim/);
  await rig.set(EVIDENCE, 'claim', 'The plant is there in frame 4.');
  expect(await rig.values('State')).toHaveProperty(['evidence/s1.1'], expect.stringContaining('edit waiting'));
  expect([rig.endpoint.calls, Object.keys(rig.branches(file))]).toEqual([[], ['main']]);

  await rig.breakOn('reason_check');
  expect((await rig.go('continue')).at).toBe('check/reasoning@0');
  expect(rig.endpoint.takeRoles()).toEqual(['reasoner', 'perception_check']);
  expect(await rig.go('continue')).toEqual({ at: 'ended' });
  expect(rig.endpoint.takeRoles()).toEqual(['reason_check']);
  expect([...readRun(file).branches.values()].slice(1)).toMatchObject([
    { edits: [{ path: 'value' }, { path: 'claim' }], result: { answer: 'C', status: 'VERIFIED', recoveries: 0 } },
  ]);
  expect(isLocked(file)).toBe(false);
});

test('a step after an edit goes back to the first call that has to run again, and holds it', async () => {
  const { evaluate, go, endpoint, send } = await atFailure();
  expect(await evaluate('evidence/s1.1.value = 4')).toBe('4');
  expect((await go('next')).at).toBe('reasoning@0');
  expect(await evaluate('request.prompt contains "Value: 4 frame"')).toBe('true');
  expect((await send('threads')).threads[0].name).toBe('edit-1');
  expect(endpoint.calls).toEqual([]);
});

test('an edit before a held call goes on from that call, which is made once', async () => {
  const { launch, breakOn, send, go, endpoint } = await debugging();
  await breakOn('reasoner');
  await launch({ stopOnEntry: false });
  endpoint.takeRoles();
  await send('setExpression', { expression: 'evidence/s1.1.value', value: '4' });
  expect(await go('continue')).toEqual({ at: 'ended' });
  expect(endpoint.takeRoles()).toEqual(['reasoner', 'plan_check', 'perception_check', 'reason_check']);
});

test('a bad edit is refused at once, and one that is set back is dropped', async () => {
  const { set, go, evaluate, branches, saved } = await atFailure();
  await expect(set(EVIDENCE, 'frame_ids', '[99]')).rejects.toThrow(/would leave evidence\/s1.1 malformed.*99/);
  await expect(set(EVIDENCE, 'value', '4x')).rejects.toThrow('Write JSON');
  await expect(set(EVIDENCE, 'source', 'mine')).rejects.toThrow('no field "source" to edit');
  await expect(set(['Request'], 'role', 'x')).rejects.toThrow('cannot be set');
  await expect(evaluate('evidence/s1.1.value = 4', 'watch')).rejects.toThrow('Cannot read the expression');
  await set([...EVIDENCE, 'frame_ids'], '0', '4');
  expect(await evaluate('evidence/s1.1.frame_ids')).toBe('[4]');
  await set(EVIDENCE, 'frame_ids', '[10]');
  await go('continue');
  expect(branches(saved)).toEqual({ main: 'VERIFIED' });
});

test('with no endpoint, the edit is kept and the debugger stays where it is', async () => {
  const { evaluate, go, walk, branches, saved } = await atFailure('attach', { hasEndpoint: false });
  await evaluate('evidence/s1.1.value = 4');
  await expect(go('continue')).rejects.toThrow('No endpoint is set');
  expect(await evaluate('evidence/s1.1.value')).toBe('4');
  expect(await walk('restart', 'continue', 'continue')).toEqual(['native@0', 'check/perception@0', 'ended']);
  expect(branches(saved)).toEqual({ main: 'VERIFIED' });
});

test('the console evaluates paths, opens them and completes them', async () => {
  const { evaluate, send } = await atFailure();
  expect(await evaluate('evidence/s1.1.value')).toBe('10');
  expect(JSON.parse(await evaluate('reasoning@0.claims.0', 'clipboard'))).toMatchObject({ id: 'z1' });
  const { variablesReference } = await send('evaluate', { expression: 'reasoning@0.claims.0' });
  const { variables } = await send('variables', { variablesReference });
  expect(variables[0]).toMatchObject({ name: 'id', value: '"z1"', evaluateName: 'reasoning@0.claims.0.id' });
  const { targets } = await send('completions', { text: '4 < evidence/s1.1.va', column: 21 });
  expect(targets).toContainEqual({ label: 'evidence/s1.1.value', type: 'variable', length: 16 });
});

test('a selection can cross to another branch, unless an edit is waiting', async () => {
  const { evaluate, go, stepper, nextStop, saved, attach } = await debugging();
  await attach();
  await recompute(stepper.course.host, saved, { edits: [{ node: 'evidence/e1', path: 'value', value: 3 }] });
  await Promise.all([nextStop(), stepper.goTo('evidence/e1@0', 'edit-1')]);
  expect(await evaluate('value')).toBe('3');
  await evaluate('value = 2');
  stepper.goTo('plan@0', 'main');
  expect([stepper.course.walk.branch.id, stepper.place.ref]).toEqual(['edit-1', 'evidence/e1@0']);
  await go('next');
  expect(stepper.course.walk.branch).toMatchObject({ id: 'edit-2', parent: 'edit-1' });
});
