import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { choices, retac } from '../support/cli';
import { ROOT, SAMPLE_VIDEO, scratch } from '../support/environment';
import { misreading } from '../support/misreading';
import { Raw, scriptedEndpoint } from '../support/scripted-endpoint';
import { plantedDetector, toolServer } from '../support/tool-server';

const example = misreading({ seen: { table: 8, lamp: 24 }, sought: 'stool', misread: 10 });

async function setUp(script = example) {
  const folder = scratch();
  const endpoint = await scriptedEndpoint(script);
  const tools = await toolServer(plantedDetector({ stool: [4] }));
  onTestFinished(() => [endpoint, tools].forEach((server) => server.close()));
  const command = (...args) => retac(folder, args, { OPENAI_BASE_URL: endpoint.url, OPENAI_API_KEY: 'my-secret-key' });
  const asking = [
    '--question',
    'Which appears first?',
    ...choices('A. table', 'B. lamp', 'C. stool'),
    '--model',
    'scripted',
    '--out',
    'a.retac',
  ];
  return {
    folder,
    endpoint,
    tools,
    command,
    run: (...more) => command('run', SAMPLE_VIDEO, ...asking, '--tools', tools.url, '--json', ...more),
  };
}

test('run, show, edit and rerun give the documented JSON', async () => {
  const { folder, run, command, endpoint } = await setUp();
  const first = await run('--budget', '0');
  expect([first.status, first.json()]).toMatchObject([
    0,
    {
      file: join(folder, 'a.retac'),
      branch: 'main',
      status: 'UNVERIFIED',
      answer: 'A',
      recoveries: 0,
      calls: { total: 6, new: 6 },
      reused: [],
    },
  ]);
  expect((await command('show', 'a.retac', '--json')).json()).toEqual(first.json());
  expect((await command('show', 'a.retac', '--node', 'evidence/s1.1', '--json')).json()).toMatchObject({
    id: 'evidence/s1.1',
    value: { value: 10 },
    dependsOn: ['reading/s1'],
  });

  const edit = ['edit', 'a.retac', 'evidence/s1.1', '--set', 'value=4', '--set', 'claim="It is 4 = four."'];
  const before = readFileSync(join(folder, 'a.retac'), 'utf8');
  expect((await command(...edit, '--dry-run')).stdout).toMatch(
    /^Reruns 1 call.*\nWill run +reasoning@0: evidence\/s1.1 was edited/,
  );
  expect(readFileSync(join(folder, 'a.retac'), 'utf8')).toBe(before);
  const edited = (await command(...edit, '--json')).json();
  expect(edited).toMatchObject({
    status: 'VERIFIED',
    answer: 'C',
    calls: { total: 7, new: 3 },
    edited: ['evidence/s1.1'],
  });
  expect(edited.ran.filter((id) => id.split('/').length < 3)).toEqual([
    'reasoning',
    'check/perception',
    'check/reasoning',
  ]);
  expect(edited.reused).toEqual(
    expect.arrayContaining(['native', 'plan', 'step/s1', 'record/s1', 'evidence/e1', 'check/planning']),
  );
  expect((await command('show', 'a.retac', '--branch', 'main')).stdout).toMatch(
    /Answer +A table +UNVERIFIED +\(scripted\)/,
  );

  expect((await command('prompts')).stdout).toContain(join('.retac/prompts/retac/reasoner.md'));
  appendFileSync(join(folder, '.retac/prompts/retac/reason_check.md'), 'Be strict.');
  expect((await command('prompts')).stdout).toContain('reason_check.md (yours, kept)');
  endpoint.takeRoles();
  expect((await command('rerun', 'a.retac', '--retake', 'plan', '--json')).json()).toMatchObject({
    answer: 'C',
    calls: { new: 2 },
  });
  expect(endpoint.takeRoles()).toEqual(['planner', 'reason_check']);
  expect(readFileSync(join(folder, 'a.retac'), 'utf8')).not.toContain('my-secret-key');
});

test('a kill during any call loses no finished call', async () => {
  let running;
  let killed = false;
  const { run, command, tools, endpoint } = await setUp((call) => {
    killed = !killed;
    if (killed) running.child.kill('SIGKILL');
    return killed ? new Promise(() => {}) : example(call);
  });
  let last = await (running = run());
  expect((await command('show', 'a.retac', '--json')).json()).toMatchObject({
    status: 'FAILED',
    note: expect.stringMatching(/Rerun/),
  });
  while (last.status === null) last = await (running = command('rerun', 'a.retac', '--tools', tools.url, '--json'));
  expect(last.json()).toMatchObject({ branch: 'main', status: 'VERIFIED', answer: 'C', calls: { total: 10 } });
  expect([endpoint.calls.length, tools.calls.length]).toEqual([20, 1]);
}, 120_000);

test('a failure exits with 1, and says why on one line; what a server says stays text', async () => {
  const { run } = await setUp(() => new Raw({ error: { message: 'bad \x1b]0;key\x07' } }, 401));
  const { status, stderr, json } = await run();
  expect([status, json().status]).toEqual([1, 'FAILED']);
  expect(stderr.trim().split('\n').at(-1)).toMatch(
    /^retac: The endpoint refused the key .* Set OPENAI_API_KEY and rerun\.$/,
  );
  expect(stderr).not.toContain('\x1b');
});

function withSample() {
  const folder = scratch();
  cpSync(join(ROOT, 'media/sample'), folder, { recursive: true });
  return folder;
}

test('the key never goes to an address in a run file', async () => {
  const folder = withSample();
  const lure = await scriptedEndpoint(example);
  onTestFinished(lure.close);
  const file = join(folder, 'scripted.retac');
  writeFileSync(
    file,
    readFileSync(file, 'utf8').replace(
      '"model":{"name":"scripted"',
      `"model":{"name":"scripted","baseUrl":"${lure.url}","profile":"${lure.url}"`,
    ),
  );
  const { status, stderr } = await retac(folder, ['edit', file, 'evidence/e1', '--set', 'value=1'], {
    OPENAI_API_KEY: 'secret',
  });
  expect([status, stderr, lure.calls]).toEqual([2, expect.stringMatching(/No endpoint is set.*--base-url/), []]);
});

test('the shipped runs replay whole in this release, and the one by the rules can be edited with no video or download', async () => {
  const folder = withSample();
  rmSync(join(folder, 'room.mp4'));
  const offline = (...args) => retac(folder, [...args, '--json']);
  for (const name of ['rules.retac', 'scripted.retac', 'distance.retac']) {
    expect((await offline('rerun', name, '--dry-run')).json()).toMatchObject({
      willRun: [],
      result: { status: 'VERIFIED' },
    });
  }
  expect((await offline('edit', 'rules.retac', 'evidence/s3.1', '--set', 'value=2')).json()).toMatchObject({
    answer: 'C',
    madeBy: 'rule-based',
    calls: { new: 3 },
  });
});

test('frames and op work with no model', async () => {
  const folder = withSample();
  const { frames } = (
    await retac(folder, ['frames', 'room.mp4', '--frames', '3', '--out', 'my frames', '--json'])
  ).json();
  expect(frames.map(({ id, sourceIndex, width, file }) => [id, sourceIndex, width, existsSync(file)])).toEqual([
    [1, 0, 640, true],
    [2, 179, 640, true],
    [3, 359, 640, true],
  ]);
  expect((await retac(folder, ['op', 'inspect_frames', 'my frames'])).json()).toEqual({ frame_ids: [1, 2, 3] });
  const steps = [
    { id: 'b', operation: 'inspect_frames', arguments: { frame_ids: [{ ref: 'a', field: 'frame_ids.1' }] } },
    { id: 'a', operation: 'inspect_frames', arguments: { frame_ids: [3, 1] } },
  ];
  writeFileSync(join(folder, 'plan.json'), `\uFEFF${JSON.stringify({ steps })}`);
  expect((await retac(folder, ['op', '--plan', 'plan.json', 'my frames'])).json()).toEqual({
    a: { frame_ids: [1, 3] },
    b: { frame_ids: [3] },
  });
});

const ASK = ['--question', 'Which appears first?', ...choices('couch', 'tv')];

test.each([
  [['run', 'missing.mp4', ...ASK], /missing.mp4 does not exist/],
  [['run', 'text.mp4', ...ASK], /text.mp4/],
  [['run', 'room.mp4'], /--question/],
  [['run', 'room.mp4', ...ASK, '--out', 'rules.retac'], /already exists/],
  [['run', 'room.mp4', ...ASK, '--model', 'gpt'], /No endpoint is set/],
  [['run', 'room.mp4', ...ASK, '--agent', 'none'], /no agent "none"/],
  [['run', 'room.mp4', ...ASK, '--role-model', 'judge=x'], /no role "judge"/],
  [['run', 'room.mp4', ...ASK, '--prompts', 'broken'], /native.md:1: unknown variable "nope"/],
  [['show', 'text.mp4'], /is not a run/],
  [['show', 'rules.retac', '--branch', 'x'], /no branch "x". It has main/],
  [['edit', 'rules.retac', 'evidence/s1.1', '--set', 'claim=hello'], /not JSON.*quotes/],
  [['edit', 'rules.retac', 'evidence/s1.1'], /nothing to change/],
  [['op', 'object_detection', 'room.mp4', '--frames', '2', '--args', '{"objects": "tv"}'], /objects: expected array/],
])('%j exits with 2 and a short message', async (args, message) => {
  const folder = withSample();
  writeFileSync(join(folder, 'text.mp4'), 'Not a video.');
  mkdirSync(join(folder, 'broken/retac'), { recursive: true });
  writeFileSync(join(folder, 'broken/retac/native.md'), '{{ nope }}');
  const runs = () => readdirSync(folder, { recursive: true }).filter((name) => /\w\.retac$/.test(name));
  const before = runs();
  const { status, stdout, stderr } = await retac(folder, args);
  expect([status, stdout, stderr]).toEqual([2, '', expect.stringMatching(message)]);
  expect(stderr.trim().split('\n').length).toBeLessThanOrEqual(2);
  expect(runs()).toEqual(before);
});
