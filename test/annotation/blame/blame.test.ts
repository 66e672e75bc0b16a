import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { blameAndPropose } from '../../../src/annotation/blame/batch';
import { planBlame } from '../../../src/annotation/blame/blame';
import { Labels } from '../../../src/annotation/labels';
import { findBranch } from '../../../src/graph/lookup';
import { readRun } from '../../../src/storage/run-reader';
import { retac } from '../../support/cli';
import { desk, scriptWith } from '../../support/desk';
import { fallibleRetac, SCENE } from '../../support/fallible-retac';
import { sighting } from '../../support/misreading';
import { Raw, verdicts } from '../../support/scripted-endpoint';

const sound = fallibleRetac(() => 0.5, { errorRate: 0 });
const reads = (frame) => ({ evidence: [sighting('r3', 'stool', frame)] });
const once = (reply) => (call, before) => (before === 0 ? reply(call) : undefined);
const MISREAD = { perceiver: once(() => reads(27)) };

/** A run of "table, lamp or stool", whose right answer is C. */
async function setUp(roles, options = {}) {
  const own = await desk({ script: scriptWith(roles, sound), sightings: SCENE, ...options });
  const run = await own.ask();
  own.endpoint.takeRoles();
  const blame = (blaming, hooks = {}) => blameAndPropose(own.host, own.file, { truth: 'C', ...blaming }, hooks);
  return { ...own, run, blame };
}

test('a misreading is blamed, with the counts, and nothing before it is asked in its own experiment', async () => {
  const { run, blame, endpoint, file, host, server } = await setUp(MISREAD);
  expect(run).toMatchObject({ status: 'VERIFIED', answer: 'A' });
  const { findings, label } = await blame();

  expect(findings).toMatchObject({ node: 'evidence/s1.1', stage: 'perception' });
  expect(findings.evidence).toEqual([
    'It said "stool: frame 27". The runs that ended right mostly said "stool: frame 4".',
    'native: right in 5 of 5 runs asked again, and 5 of 5 kept (p = 1.000).',
    'plan: right in 5 of 5 runs asked again, and 5 of 5 kept (p = 1.000).',
    'evidence/s1.1: right in 5 of 5 runs asked again, and 0 of 5 kept (p = 0.004).',
  ]);
  const roles = endpoint.takeRoles();
  const asked = (role) => roles.filter((one) => one === role).length;
  expect(['native', 'planner', 'perceiver', 'reasoner', 'plan_check'].map(asked)).toEqual([5, 15, 25, 30, 20]);
  expect(findings.calls).toBe(roles.length);
  expect(server.calls).toHaveLength(1);

  const history = readRun(file);
  expect([history.branches.size, findBranch(history).id]).toEqual([31, 'main']);
  expect(label).toMatchObject({ madeBy: 'program', verdict: 'first-error', stage: 'perception' });
  await blame();
  expect(new Labels(host).on(history, findBranch(history))).toMatchObject([{ target: { node: 'evidence/s1.1@0' } }]);
});

test('a model that always errs shows no cause, and the likeliest is not named', async () => {
  const { blame, endpoint, file } = await setUp({ perceiver: () => reads(27) });
  const quoted = planBlame(readRun(file), { truth: 'stool' }).calls;
  const { findings, label } = await blame({ truth: 'stool' });
  expect([findings.node, findings.stage, label]).toEqual([null, null, undefined]);
  expect(findings.evidence[0]).toMatch(/^No change turned wrong into right/);
  expect(endpoint.calls).toHaveLength(quoted);
});

test('a reasoner that guesses is not blamed for a lucky redraw upstream', async () => {
  const guess = (call, before) => ({ ...sound(call), candidate_answer: before % 2 === 0 ? 'A' : 'C' });
  const { findings } = await (await setUp({ reasoner: guess })).blame();
  expect(findings.experiments.slice(0, 3).map(({ p }) => p > 0.2)).toEqual([true, true, true]);
  expect(findings.node).toBe('reasoning');
});

test('a fault that the check usually catches is blamed, and the check is said to have missed it', async () => {
  const choices = { perceiver: once(() => ({ evidence: [sighting('r3', 'vase', 1)] })) };
  const own = await desk({
    script: scriptWith({ ...choices, perception_check: once(verdicts) }, sound),
    sightings: SCENE,
  });
  expect(await own.ask({ choices: ['table', 'lamp', 'vase'] })).toMatchObject({ status: 'VERIFIED', answer: 'C' });
  const { findings } = await blameAndPropose(own.host, own.file, { truth: 'A' }, {});
  expect(findings.node).toBe('evidence/s1.1');
  expect(findings.evidence.join('\n')).toMatch(/check\/perception passed it/);
});

test('a false alarm is blamed on the verifier', async () => {
  const proposal = { action: 'REREASON', targets: [], diagnosis: 'No.', revision: 'Answer B.' };
  const { run, blame } = await setUp({ reason_check: once((call) => verdicts(call, { answer: 'No.' }, { proposal })) });
  expect(run.answer).toBe('B');
  expect((await blame()).findings).toMatchObject({ node: 'check/reasoning@0', stage: 'verifier' });
});

test("a user's correction is tested, and labels the value that it replaced", async () => {
  const { edit, blame } = await setUp({ perceiver: () => reads(27) });
  expect(await edit('evidence/s1.1', { value: 4 })).toMatchObject({ answer: 'C' });
  const { findings, label } = await blame();
  expect(findings.evidence.at(-1)).toMatch(/5 of 5 runs with the edit, and 0 of 5 without it/);
  expect(label).toMatchObject({ context: { branch: 'main' }, rightValue: { value: 4 } });
});

test("a user's wrong edit is blamed, and not the call behind it", async () => {
  const { edit, blame } = await setUp({});
  expect((await blame()).findings.evidence).toEqual(['The answer is right, and it has no edit to test.']);
  await edit('evidence/s1.1', { value: 30 });
  const { findings } = await blame();
  expect(findings.node).toBe('evidence/s1.1');
  expect(findings.evidence.at(-1)).toMatch(/5 of 5 runs without the edit, and 0 of 5 with it/);
});

test('at temperature 0 nothing is spent, and it says why', async () => {
  const { blame, endpoint } = await setUp(MISREAD, { profile: { temperature: 0 } });
  const { findings } = await blame();
  expect([findings.node, endpoint.calls.length]).toEqual([null, 0]);
  expect(findings.evidence).toEqual([expect.stringMatching(/shows nothing at temperature 0.*7 calls went untried/)]);
});

test('it keeps to its budget', async () => {
  const { blame, endpoint } = await setUp(MISREAD);
  const { findings } = await blame({ maxCalls: 70 });
  expect([findings.node, endpoint.calls.length]).toEqual([null, 70]);
  expect(findings.evidence[0]).toBe('The budget ran out with 6 suspects untried.');
});

test('an endpoint that refuses is an error, never a wrong answer', async () => {
  const refuse = (_, before) => (before > 0 ? new Raw({ error: { message: 'No such key' } }, 401) : undefined);
  const { blame } = await setUp({ ...MISREAD, planner: refuse });
  await expect(blame()).rejects.toThrow(/key/);
});

test('the command quotes the cost first, and refuses a truth that is no choice', async () => {
  const { file, endpoint, server, host } = await setUp(MISREAD);
  const env = { RETAC_MODELS: join(dirname(file), 'models.json') };
  const blame = (...args) => retac(host.folder, ['blame', file, '--tools', server.url, ...args], env);

  expect(await blame()).toMatchObject({ status: 2, stderr: expect.stringMatching(/--truth/) });
  expect(await blame('--truth', 'Z')).toMatchObject({ status: 2, stderr: expect.stringMatching(/A, B, C/) });
  expect((await blame('--truth', 'C', '--dry-run')).stdout).toMatch(/about \d+ model calls/);
  expect(endpoint.calls).toEqual([]);

  const found = await blame('--truth', 'C', '--json');
  expect(found.stderr).toMatch(/^Blame takes about/);
  expect(found.json()).toMatchObject({ node: 'evidence/s1.1', stage: 'perception' });
});
