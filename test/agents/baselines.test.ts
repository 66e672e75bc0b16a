import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { startRun } from '../../src/runs/start';
import { desk } from '../support/desk';
import { SAMPLE_VIDEO } from '../support/environment';

const ask = ({ host, file }, agent, options = { model: 'scripted' }) =>
  startRun(host, { media: [SAMPLE_VIDEO], question: 'Which?', choices: ['tv', 'sink'], agent, out: file, options });

describe.each(['direct', 'cot'])('%s', (agent) => {
  test('answers in one call that shows every frame, and its answer can be edited', async () => {
    const at = await desk({ script: () => ({ reasoning: 'It is nearer.', candidate_answer: '(b)' }) });
    expect((await ask(at, agent)).result).toEqual({ status: 'ANSWERED', answer: 'B', recoveries: 0 });
    expect(await at.edit('reasoning', { candidate_answer: 'A' })).toMatchObject({ answer: 'A' });
    expect(at.endpoint.calls.map(({ role, frames }) => [role, frames.length])).toEqual([[agent, 32]]);
    expect(at.endpoint.calls[0].prompt).toContain('B. sink');
  });

  test.each([{}, { model: 'scripted', roleModels: { [agent]: 'rules' } }])('refuses the rules: %j', async (options) => {
    const at = await desk();
    await expect(ask(at, agent, options)).rejects.toThrow(/rules cannot play .* Choose a model: --model/);
    expect(existsSync(at.file)).toBe(false);
  });
});

test('a candidate that is no choice is asked for again, and no candidate is no answer', async () => {
  const candidates = ['Z', null];
  const at = await desk({ script: () => ({ reasoning: '', candidate_answer: candidates.shift() }) });
  expect((await ask(at, 'cot')).result).toMatchObject({ status: 'UNVERIFIED', answer: null });
  expect(at.endpoint.takeRoles()).toEqual(['cot', 'cot']);
});
