import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { reasoner } from '../../src/agents/retac/roles';
import { debugging } from './rig';
import { ROUND_0, script, step } from './script';

/** Every stop from the start of a run to its end. */
async function stops(rig, how) {
  await rig[how]();
  const all = [];
  for (let stop; (stop = await rig.go('continue')).at !== 'ended';) all.push(stop.at);
  return all;
}

function promptFile({ folder }) {
  const path = join(folder, '.retac/prompts/retac/reasoner.md');
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, reasoner.template);
  return { path, lineOf: (text) => reasoner.template.split('\n').findIndex((line) => line.includes(text)) + 1 };
}

describe.for(['attach', 'launch'])('%s', (how) => {
  test.for([
    [{ name: 'perceiver' }, ['reading/s1@0', 'reading/s1@1']],
    [{ name: 'plan_check' }, ['check/planning@0']],
    [{ name: 'inspect_frames' }, ['record/s1@0']],
    [{ name: 'evidence/s1.1' }, ['evidence/s1.1@0', 'evidence/s1.1@1']],
    [{ name: 'reasoning@1' }, ['reasoning@1']],
    [{ name: 'evidence', condition: 'value < 10' }, ['evidence/e1@0', 'evidence/s1.1@1']],
    [{ name: 'reasoner', condition: 'evidence/s1.1.value == 10' }, ['reasoning@0']],
    [{ name: 'reasoner', condition: 'candidate_answer == "C"' }, ['reasoning@1']],
    [{ name: 'perceiver', condition: 'round > 0 and recovery.action == "REPERCEIVE"' }, ['reading/s1@1']],
    [{ name: 'evidence', hitCondition: '3' }, ['evidence/s1.1@0']],
    [{ name: 'evidence', hitCondition: '% 2' }, ['evidence/e2@0', 'evidence/s1.1@1']],
    [{ name: 'evidence', hitCondition: '>= 2', condition: 'value < 20' }, ['evidence/s1.1@0', 'evidence/s1.1@1']],
  ])('%j', async ([breakpoint, expected]) => {
    const rig = await debugging();
    await rig.breakOn(breakpoint);
    expect(await stops(rig, how)).toEqual(expected);
  });

  test('a stage does not pass', async () => {
    const rig = await debugging();
    await rig.breakWhen('stage', 'malformed', 'operation');
    await rig[how]();
    expect(await rig.go('continue')).toMatchObject({ reason: 'exception', at: 'check/perception@0' });
    expect((await rig.send('exceptionInfo')).description).toMatch(/^The perception stage does not pass: s1.1 says 10/);
    expect(rig.endpoint.takeRoles()).toEqual(how === 'launch' ? ROUND_0 : []);
    expect(await rig.go('continue')).toEqual({ at: 'ended' });
  });

  test("a prompt's line stops the calls that it is rendered in, and is their source", async () => {
    const rig = await debugging();
    const { path, lineOf } = promptFile(rig);
    const line = lineOf('## Earlier attempts');
    const breakpoints = [{ line }, { line: 1, logMessage: 'The plant is at {evidence/s1.1.value}.' }];
    const set = await rig.send('setBreakpoints', { source: { path }, breakpoints });
    expect(set.breakpoints).toMatchObject([{ verified: true, line }, { verified: true }]);
    await rig[how]();
    expect(await rig.go('continue')).toMatchObject({ reason: 'breakpoint', at: 'reasoning@1' });
    expect((await rig.stack())[0]).toMatchObject({ source: { path }, line });
    expect(rig.endpoint.takeRoles()).toEqual(how === 'launch' ? [...ROUND_0, 'perceiver'] : []);
    await rig.go('continue');
    expect(rig.output.filter((line) => line.startsWith('The plant'))).toEqual([
      'The plant is at 10.',
      'The plant is at 5.',
    ]);
  });

  test('a condition that names nothing stops, and says so', async () => {
    const rig = await debugging();
    await rig.breakOn({ name: 'reasoner', condition: 'evidence/s1.1.valeu == 4' });
    await rig[how]();
    expect(await rig.go('continue')).toMatchObject({ at: 'reasoning@0', text: expect.stringContaining('"valeu"') });
    expect(rig.output.at(-1)).toMatch(/is wrong\. evidence\/s1\.1 has no field "valeu"\. It has id, /);
  });
});

test('a reply is malformed', async () => {
  const replies = ['not JSON'];
  const rig = await debugging({ replies: { planner: (call) => replies.pop() ?? script(call) } });
  await rig.breakWhen('malformed');
  expect(await rig.launch({ stopOnEntry: false })).toMatchObject({ reason: 'exception', at: 'plan@0' });
  expect(await rig.evaluate('tries.0.reply')).toBe('"not JSON"');
  expect(rig.endpoint.takeRoles()).toEqual(['native', 'planner', 'planner']);
});

test('an operation fails', async () => {
  const steps = [step('s1', [4]), step('s2', { ref: 's1', field: 'nothing' }, [])];
  const rig = await debugging({ replies: { planner: () => ({ added_requirements: [], steps }) } });
  await rig.breakWhen('operation');
  const stop = await rig.launch({ stopOnEntry: false });
  expect(stop).toMatchObject({ at: 'record/s2@0', text: expect.stringMatching(/^inspect_frames failed: .*"nothing"/) });
});

test('an event takes a condition', async () => {
  const rig = await debugging();
  const filterOptions = [{ filterId: 'stage', condition: 'stage == "planning"' }];
  await rig.send('setExceptionBreakpoints', { filters: [], filterOptions });
  expect(await stops(rig, 'attach')).toEqual([]);
});

test('a hit count holds in reverse', async () => {
  const { attach, breakOn, walk } = await debugging();
  await breakOn({ name: 'evidence', hitCondition: '2' }, 'reason_check');
  await attach();
  expect(await walk('continue', 'continue', 'reverseContinue')).toEqual([
    ...['evidence/e2@0', 'check/reasoning@1', 'evidence/e2@0'],
  ]);
});

test('terms that cannot be read are marked at once, and stop before the call', async () => {
  const { launch, breakOn, endpoint } = await debugging();
  const set = await breakOn({ name: 'planner', condition: 'process.exit(1)' }, { name: 'plan', hitCondition: 'twice' });
  expect(set).toMatchObject([
    { verified: false, message: expect.stringContaining('Cannot read the expression') },
    { verified: false, message: expect.stringContaining('not a hit count') },
  ]);
  expect((await launch({ stopOnEntry: false })).at).toBe('plan@0');
  expect(endpoint.takeRoles()).toEqual(['native']);
});

test('a name is in doubt until the run has such a node, and so is a file that is no prompt or is gone', async () => {
  const { attach, breakOn, client, send, folder } = await debugging();
  const [node, typo] = await breakOn('evidence/s1.1', 'resoner');
  expect(typo).toMatchObject({ verified: false, message: expect.stringContaining('reasoner') });
  const changed = [];
  client.on('breakpoint', ({ body }) => changed.push(body.breakpoint));
  await attach();
  expect(changed).toEqual([{ id: node.id, verified: true }]);
  for (const name of ['README.md', '.retac/prompts/retac/planner.md']) {
    const source = { path: join(folder, name) };
    const { breakpoints } = await send('setBreakpoints', { source, breakpoints: [{ line: 1 }] });
    expect(breakpoints).toMatchObject([{ verified: false, message: expect.stringContaining('not a prompt file') }]);
  }
});
