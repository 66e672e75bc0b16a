import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { debugging } from './rig';

const times = (count, command) => Array(count).fill(command);

test('walks a saved run from its first node to its result, with no call and no write', async () => {
  const { attach, walk, endpoint, saved, output } = await debugging();
  const bytes = readFileSync(saved, 'utf8');
  expect(await attach()).toMatchObject({ reason: 'entry', at: 'native@0' });
  expect(await walk(...times(14, 'next'))).toEqual([
    ...['plan@0', 'record/s1@0', 'reading/s1@0', 'reasoning@0', 'check/planning@0', 'check/perception@0', 'recovery@0'],
    ...['reading/s1@1', 'reasoning@1', 'check/planning@1', 'check/perception@1', 'check/reasoning@1'],
    ...['result', 'ended'],
  ]);
  expect(output).toContain('  evidence/s1.1@0: plant: frame 10');
  expect(output.at(-1)).toMatch(/^C plant, VERIFIED\. .* 10 calls/);
  expect(endpoint.calls).toEqual([]);
  expect(readFileSync(saved, 'utf8')).toBe(bytes);
});

test('needs no controller: the run of an agent that this release lacks can be walked', async () => {
  const { attach, go, breakOn, saved, values } = await debugging();
  writeFileSync(saved, readFileSync(saved, 'utf8').replace('"agent":"retac"', '"agent":"other"'));
  await breakOn('reasoner');
  await attach();
  await go('continue');
  expect(await values('Node')).toMatchObject({ candidate_answer: '"A"' });
});

test("steps into a call's parts and a stage's criteria, kept ones too, and out again", async () => {
  const { attach, walk, breakOn, stack } = await debugging();
  await breakOn('check/perception@1');
  await attach();
  expect(await walk('stepIn', 'next', 'stepOut', 'stepOut', 'stepOut', 'continue', 'stepIn')).toEqual([
    ...['requirement/r1@0', 'requirement/r2@0', 'plan@0', 'record/s1@0', 'reasoning@0'],
    ...['check/perception@1', 'check/perception/source_validity/e1@0'],
  ]);
  expect((await stack()).map(({ name }) => name)).toEqual([
    'source_validity/e1@0',
    'check/perception',
    'stage checks',
    'round 1',
  ]);
});

test("every frame's source is the run, and the stack can be paged", async () => {
  const { attach, stack, send, saved } = await debugging();
  await attach();
  expect((await stack()).map(({ source, canRestart }) => [source.path, canRestart])).toEqual([
    [saved, true],
    [saved, false],
    [saved, false],
  ]);
  expect(await send('stackTrace', { startFrame: 1, levels: 1 })).toMatchObject({
    stackFrames: [{ name: 'stage native' }],
    totalFrames: 3,
  });
  expect(await send('threads')).toEqual({ threads: [{ id: 1, name: 'main' }] });
});

test('steps back, and continues in reverse to each breakpoint and then the start', async () => {
  const { attach, walk, go, breakOn, endpoint } = await debugging();
  await breakOn('reasoner');
  await attach();
  expect(await walk('continue', 'continue', 'stepBack', 'stepIn', 'stepBack', 'reverseContinue')).toEqual([
    ...['reasoning@0', 'reasoning@1', 'reading/s1@1', 'evidence/s1.1@1', 'reading/s1@1', 'reasoning@0'],
  ]);
  expect(await go('reverseContinue')).toMatchObject({ at: 'native@0', reason: 'entry' });
  expect(await walk('stepBack')).toEqual(['native@0']);
  expect(endpoint.calls).toEqual([]);
});

test('restart rewinds', async () => {
  const { attach, walk, branches, saved } = await debugging();
  await attach();
  expect(await walk('next', 'next', 'restart')).toEqual(['plan@0', 'record/s1@0', 'native@0']);
  expect(branches(saved)).toEqual({ main: 'VERIFIED' });
});

test('moves to a node that another view selects', async () => {
  const { attach, stepper, nextStop, endpoint } = await debugging();
  await attach();
  const stop = nextStop();
  stepper.goTo('evidence/s1.1@1');
  expect(await stop).toMatchObject({ reason: 'goto', at: 'evidence/s1.1@1' });
  stepper.goTo('no such node');
  expect(stepper.place.ref).toBe('evidence/s1.1@1');
  expect(endpoint.calls).toEqual([]);
});

test('a run that was killed is walked to where it stopped, and is not resumed', async () => {
  const { attach, go, saved, endpoint, output } = await debugging();
  const lines = readFileSync(saved, 'utf8').split('\n');
  const last = lines.findIndex((line) => line.includes('"id":"reasoning"'));
  writeFileSync(saved, lines.slice(0, last + 1).join('\n'));
  await attach();
  expect(await go('continue')).toEqual({ at: 'ended' });
  expect(output.at(-1)).toMatch(/^STOPPED\./);
  expect(endpoint.calls).toEqual([]);
});

test.for([
  [{ run: undefined }, /configuration is wrong: run/],
  [{ branch: 'nope' }, /no branch "nope"\. It has main/],
  [{ run: join(import.meta.dirname, 'script.ts') }, /is not a run/],
])('refuses %j', async ([args, message]) => {
  const { attach } = await debugging();
  await expect(attach(args)).rejects.toThrow(message);
});

test('answers a request that it does not know with an error', async () => {
  const { send } = await debugging();
  await expect(send('disassemble')).rejects.toThrow('not supported');
});
