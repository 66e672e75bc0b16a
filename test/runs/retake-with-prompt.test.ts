import { expect, test } from 'vitest';
import { reasoner } from '../../src/agents/retac/roles';
import { tryTimes } from '../../src/runs/spread';
import { desk } from '../support/desk';

async function withNewPrompt() {
  const at = await desk();
  await at.ask();
  at.endpoint.takeRoles();
  at.writePrompt('planner', 'Plan for: {{ question }}');
  return at;
}

test('a retake with another model uses it although the prompt has changed too', async () => {
  const { rerun, endpoint } = await withNewPrompt();
  await rerun({ retakes: [{ node: 'plan', model: 'other' }] });
  expect(endpoint.calls.map(({ role, body }) => [role, body.model])).toEqual([['planner', 'other']]);
});

test('each try of a changed prompt is a call of its own', async () => {
  const { host, file, endpoint } = await withNewPrompt();
  await tryTimes(host, file, { times: 3, node: 'plan', prompts: 'today' });
  expect(endpoint.takeRoles()).toEqual(['planner', 'planner', 'planner']);
});

test('and although a call before it has to run first, and changes its request', async () => {
  const { rerun, writePrompt, endpoint } = await withNewPrompt();
  writePrompt('reasoner', `Now: ${reasoner.template}`);
  await rerun({ retakes: [{ node: 'reasoning@0', model: 'other' }] });
  const modelsCalled = () => endpoint.calls.splice(0).map(({ role, body }) => `${role} ${body.model}`);
  expect(modelsCalled()).toEqual(['planner scripted', 'reasoner other', 'reasoner scripted']);
  await rerun();
  expect(modelsCalled()).toEqual([]);
});
