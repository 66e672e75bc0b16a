import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { reasoner } from '../../src/agents/retac/roles';
import { recompute } from '../../src/runs/recompute';
import { isLocked } from '../../src/storage/lock';
import { Raw } from '../support/scripted-endpoint';
import { debugging } from './rig';
import { ROUND_0, ROUND_1, script, step } from './script';

function changePrompt(folder) {
  mkdirSync(join(folder, '.retac/prompts/retac'), { recursive: true });
  writeFileSync(join(folder, '.retac/prompts/retac/reasoner.md'), `Be careful.\n${reasoner.template}`);
}

/** A reply that waits to be let go. */
function slow() {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  return { release, reply: (call) => released.then(() => script(call)) };
}

test('holds each call until it is stepped over', async () => {
  const { launch, go, endpoint, values, stack } = await debugging();
  expect(await launch()).toMatchObject({ reason: 'entry', at: 'native@0' });
  expect((await stack())[0].name).toBe('native (pending)');
  expect(await values('Pending request')).toMatchObject({ role: '"native"' });
  expect(endpoint.takeRoles()).toEqual([]);
  for (const [at, made] of [
    ['plan@0', ['native']],
    ['record/s1@0', ['planner']],
    ['reading/s1@0', []],
    ['reasoning@0', ['perceiver']],
    ['check/planning@0', ['reasoner']],
    ['check/perception@0', ['plan_check']],
    ['recovery@0', ['perception_check']],
  ]) {
    expect([(await go('next')).at, endpoint.takeRoles()]).toEqual([at, made]);
  }
  expect(await go('continue')).toEqual({ at: 'ended' });
  expect(endpoint.takeRoles()).toEqual(ROUND_1);
});

test('stepping into a held call makes it, and shows its first part or else its reply', async () => {
  const { launch, walk, breakOn, endpoint, values } = await debugging();
  await breakOn('reasoner');
  await launch();
  expect(await walk('stepIn', 'continue', 'stepIn')).toEqual(['requirement/r1@0', 'reasoning@0', 'reasoning@0']);
  expect(await values('Node')).toMatchObject({ candidate_answer: '"A"' });
  expect(await walk('next', 'stepIn')).toEqual(['check/planning@0', 'check/planning/plan_completeness/plan@0']);
  expect(endpoint.takeRoles()).toEqual(ROUND_0.slice(0, 5));
});

test('going back and forward again pays for nothing twice', async () => {
  const { launch, walk, breakOn, endpoint } = await debugging();
  await breakOn('reasoner');
  expect((await launch({ stopOnEntry: false })).at).toBe('reasoning@0');
  expect(await walk('stepBack', 'reverseContinue', 'continue')).toEqual(['reading/s1@0', 'native@0', 'reasoning@0']);
  expect(endpoint.takeRoles()).toEqual(['native', 'planner', 'perceiver']);
});

test('steps that run together stop one at a time, and one that is passed over is come back to', async () => {
  const planner = () => ({ added_requirements: [], steps: [step('s1', [4]), step('s2', [5]), step('s3', [6])] });
  const { launch, walk, breakOn, endpoint, stepper, nextStop } = await debugging({ replies: { planner } });
  await breakOn('perceiver');
  expect((await launch({ stopOnEntry: false })).at).toBe('reading/s1@0');
  expect(endpoint.takeRoles()).toEqual(['native', 'planner']);
  expect(await walk('continue')).toEqual(['reading/s2@0']);
  await Promise.all([nextStop(), stepper.goTo('reading/s3@0')]);
  expect(endpoint.calls.splice(0).map(({ frames }) => frames)).toEqual([[4]]);
  expect(await walk('continue')).toEqual(['reading/s2@0']);
  expect(endpoint.calls.map(({ frames }) => frames)).toEqual([[6]]);
});

test('pause stops once the call in flight is recorded', async () => {
  const { release, reply } = slow();
  const { launch, send, nextStop, endpoint, values, client } = await debugging({ replies: { planner: reply } });
  await launch();
  await Promise.all([client.waitForEvent('progressStart'), send('continue')]);
  await vi.waitFor(() => expect(endpoint.calls).toHaveLength(2), 20_000);
  await expect(send('next')).rejects.toThrow('not stopped');
  await send('pause');
  const stop = nextStop();
  release();
  expect(await stop).toMatchObject({ reason: 'pause', at: 'plan@0' });
  expect(await values('Node')).toHaveProperty('steps');
  expect(endpoint.takeRoles()).toEqual(['native', 'planner']);
});

test.for(['terminate', 'disconnect'])('%s leaves the run unlocked, to resume with no call lost', async (request) => {
  const { launch, go, breakOn, endpoint, live, stepper } = await debugging();
  await breakOn('reasoner');
  await launch({ stopOnEntry: false });
  expect(isLocked(live)).toBe(true);
  expect(await go(request)).toEqual({ at: 'ended' });
  expect(isLocked(live)).toBe(false);
  expect(await recompute(stepper.course.host, live, {})).toMatchObject({ branch: 'main', result: { answer: 'C' } });
  expect(endpoint.takeRoles()).toEqual([...ROUND_0, ...ROUND_1]);
});

test('stopping does not wait for a call in flight', async () => {
  const { launch, send, go, endpoint, live } = await debugging({ replies: { planner: slow().reply } });
  await launch();
  await send('continue');
  await vi.waitFor(() => expect(endpoint.calls).toHaveLength(2), 20_000);
  expect(await go('terminate')).toEqual({ at: 'ended' });
  expect(isLocked(live)).toBe(false);
});

test('a cancel from elsewhere ends the session', async () => {
  const cancel = new AbortController();
  const work = (job, host, hooks) => job(host, { ...hooks, signal: AbortSignal.any([hooks.signal, cancel.signal]) });
  const { launch, nextStop, live } = await debugging({ work });
  await launch();
  const stop = nextStop();
  cancel.abort();
  expect(await stop).toEqual({ at: 'ended' });
  expect(isLocked(live)).toBe(false);
});

test('restart stays in the run, and pays only for what is new', async () => {
  const { launch, walk, breakOn, endpoint, branches, live } = await debugging();
  await breakOn('reasoner');
  await launch();
  expect(await walk('continue', 'restart', 'continue')).toEqual(['reasoning@0', 'native@0', 'reasoning@0']);
  expect(endpoint.takeRoles()).toEqual(['native', 'planner', 'perceiver']);
  expect(branches(live)).toEqual({ main: undefined });
});

test('restart does not wait for a call in flight', async () => {
  const { launch, send, go, endpoint } = await debugging({ replies: { planner: slow().reply } });
  await launch();
  await send('continue');
  await vi.waitFor(() => expect(endpoint.calls).toHaveLength(2), 20_000);
  expect(await go('restart')).toMatchObject({ reason: 'entry', at: 'native@0' });
  expect(endpoint.takeRoles()).toEqual(['native', 'planner']);
});

test("a replay holds only the calls that today's prompts change", async () => {
  const { replay, walk, breakOn, folder, endpoint, evaluate, branches, saved } = await debugging();
  changePrompt(folder);
  await breakOn('reasoner');
  expect((await replay({ stopOnEntry: false })).at).toBe('reasoning@0');
  expect(await evaluate('request.prompt')).toMatch(/^Be careful\.\nAnswer/);
  expect(endpoint.takeRoles()).toEqual([]);
  expect(await walk('continue', 'continue')).toEqual(['reasoning@1', 'ended']);
  expect(endpoint.takeRoles()).toEqual(['reasoner', 'reasoner']);
  expect(branches(saved)).toEqual({ main: 'VERIFIED', 'rerun-1': 'VERIFIED' });
});

test('a replay that changes nothing makes no branch', async () => {
  const { replay, endpoint, branches, saved } = await debugging();
  expect(await replay({ stopOnEntry: false })).toEqual({ at: 'ended' });
  expect([endpoint.calls, branches(saved)]).toEqual([[], { main: 'VERIFIED' }]);
});

test("restarting a frame asks that call again, with today's prompt, and stops on the reply", async () => {
  const { attach, go, breakOn, folder, endpoint, branches, saved, values } = await debugging();
  await breakOn('reasoner');
  await attach();
  await go('continue');
  changePrompt(folder);
  expect(await go('restartFrame', { frameId: 1 })).toMatchObject({ reason: 'restart', at: 'reasoning@0' });
  expect(endpoint.calls.map(({ role, prompt }) => [role, prompt.slice(0, 11)])).toEqual([['reasoner', 'Be careful.']]);
  expect(await values('Node')).toMatchObject({ candidate_answer: '"A"' });
  expect(Object.keys(branches(saved))).toEqual(['main', 'rerun-1']);
});

test('restarting the frame of a part asks the call that it came from; code has no call to ask', async () => {
  const { launch, go, breakOn, endpoint } = await debugging();
  await breakOn('evidence/s1.1', 'recovery');
  await launch({ stopOnEntry: false });
  endpoint.takeRoles();
  expect((await go('restartFrame', { frameId: 1 })).at).toBe('reading/s1@0');
  expect(endpoint.takeRoles()).toEqual(['perceiver']);
  await breakOn('recovery');
  await go('continue');
  await expect(go('restartFrame', { frameId: 1 })).rejects.toThrow('worked out by code');
  expect(await go('continue')).toEqual({ at: 'ended' });
  expect(endpoint.takeRoles()).toEqual([...ROUND_0.slice(3), ...ROUND_1]);
});

test("restarting a stage's frame asks for its criteria in one call", async () => {
  const { attach, go, breakOn, endpoint, output } = await debugging();
  await breakOn('plan_check');
  await attach();
  await go('continue');
  expect((await go('restartFrame', { frameId: 1 })).at).toBe('check/planning@0');
  expect(endpoint.calls.map(({ role, criteria }) => [role, criteria.length])).toEqual([['plan_check', 2]]);
  expect(output).toContain('Branch rerun-1: retook check/planning@0.');
});

test('without debugging, nothing stops', async () => {
  const { launch, breakOn, endpoint, output } = await debugging();
  await breakOn('reasoner');
  expect(await launch({ noDebug: true })).toEqual({ at: 'ended' });
  expect(endpoint.takeRoles()).toEqual([...ROUND_0, ...ROUND_1]);
  expect(output.at(-1)).toMatch(/^C plant, VERIFIED/);
});

test('a call that fails ends the run, with the cause in the console', async () => {
  const planner = () => new Raw({ error: { message: 'no' } }, 401);
  const { launch, output, live } = await debugging({ replies: { planner } });
  expect(await launch({ stopOnEntry: false })).toEqual({ at: 'ended' });
  expect(output.at(-1)).toMatch(/^FAILED\. .*key/);
  expect(isLocked(live)).toBe(false);
});

test.for([
  [{ media: undefined }, /media: name a video/],
  [{ question: ' ' }, /question: it is empty/],
  [{ budget: -1 }, /budget/],
  [{ media: 'missing.mp4' }, /missing\.mp4/],
])('refuses %j before a run is made', async ([args, message]) => {
  const { launch, live } = await debugging();
  await expect(launch(args)).rejects.toThrow(message);
  expect(existsSync(live)).toBe(false);
});

test('nothing runs where the workplace refuses to', async () => {
  const { launch, endpoint } = await debugging({ work: () => Promise.reject(new Error('Not trusted.')) });
  await expect(launch()).rejects.toThrow('Not trusted.');
  expect(endpoint.calls).toEqual([]);
});
