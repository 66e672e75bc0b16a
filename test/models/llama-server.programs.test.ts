// A real llama.cpp server with a real, tiny model that cannot see: it tests the protocol, never an answer.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { retacAgent } from '../../src/agents/retac/agent';
import { readRun } from '../../src/storage/run-reader';
import { retac } from '../support/cli';
import { SAMPLE_VIDEO, scratch } from '../support/environment';
import { EYES, serveBlindModel } from '../support/llama';

/** The roles that a run has only with an option. */
const CALLED_WITH = {
  detector: ['--detector', 'model'],
  general_planning: ['--planning', 'general'],
  general_reflection: ['--recovery', 'reflect'],
};

async function withLlama(...flags) {
  const blind = await serveBlindModel(...flags);
  const folder = scratch();
  await retac(folder, [
    'run',
    SAMPLE_VIDEO,
    '--question',
    'Which appears first: the couch or the tv?',
    '--frames',
    '4',
    '--out',
    'rules.retac',
  ]);
  writeFileSync(join(folder, 'models.json'), JSON.stringify({ profiles: { blind } }));
  /** The rules' run, with one role played by the server. */
  const playing = (role) =>
    retac(folder, [
      'rerun',
      'rules.retac',
      '--branch',
      'main',
      '--role-model',
      `${role}=blind`,
      '--json',
      ...(CALLED_WITH[role] ?? []),
    ]);
  return { playing, history: () => readRun(join(folder, 'rules.retac')) };
}

test("every role's request is accepted, and the nonsense that comes back ends in a clear status", async () => {
  const { playing, history } = await withLlama(...EYES, '-c', '8192');
  for (const { name } of retacAgent.roles) {
    const { status, json } = await playing(name);
    const calls = [...history().calls.values()].filter(
      ({ request }) => request.role === name && request.model.name === 'blind',
    );
    const tries = calls.flatMap((call) => call.tries);
    expect(tries.length, name).toBeGreaterThan(0);
    for (const one of tries)
      expect([one.outcome, one.reply[0], one.usage.input > 200], name).toEqual([
        expect.stringMatching(/accepted|malformed/),
        '{',
        true,
      ]);
    expect(status, name).toBe(json().answer === null ? 1 : 0);
    expect(`${json().status} ${json().note}`, name).toMatch(
      /^(DIRECT|VERIFIED|UNVERIFIED The|FAILED blind gave no usable)/,
    );
  }
});

test.each([
  ['a context that is too small', [...EYES, '-c', '256'], /does not fit the context of blind.*larger context/],
  ['a model that takes no images', ['-c', '2048'], /blind takes no images.*vision model/],
])('%s is told as such', async (_, flags, message) => {
  const { playing } = await withLlama(...flags);
  expect((await playing('native')).json()).toMatchObject({
    status: 'FAILED',
    note: expect.stringMatching(message),
    calls: { new: 1 },
  });
});
