// Each mishap, met by every command that it can reach: the message names the cause, nothing that was stored is lost,
// and the same command works once the cause is gone.
import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, copyFileSync, cpSync, mkdtempSync, readdirSync } from 'node:fs';
import { readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { choices, retac } from '../support/cli';
import { SAMPLE_VIDEO, scratch } from '../support/environment';
import { fallibleRetac, SCENE } from '../support/fallible-retac';
import { loopbackServer } from '../support/loopback';
import { killChildOf, MORTAL } from '../support/mishaps';
import { scriptedEndpoint } from '../support/scripted-endpoint';
import { plantedDetector, toolServer } from '../support/tool-server';

const VIDEO = 'vidéo 1.mp4';
const RUN = 'прогон.retac';
const QUESTION = ['--question', 'Which appears first?', ...choices('table', 'lamp', 'stool')];
const EVALUATE = ['eval', 'table', '--data', 'questions.csv'];

/** `MODEL` stands for the options that name the servers. */
const COMMANDS = {
  run: ['run', VIDEO, ...QUESTION, 'MODEL'],
  frames: ['frames', VIDEO, '--out', 'frames'],
  op: ['op', 'inspect_frames', VIDEO, '--args', '{"frame_ids": [1]}'],
  edit: ['edit', RUN, 'evidence/e1', '--set', 'value=2', 'MODEL'],
  rerun: ['rerun', RUN, '--retake', 'native', 'MODEL'],
  blame: ['blame', RUN, '--truth', 'A', '--max-calls', '12', 'MODEL'],
  inject: ['inject', RUN, '--truth', 'C', '--failures', '1', '--max-calls', '3', '--out', 'planted', 'MODEL'],
  eval: [...EVALUATE, '--out', 'second', 'MODEL'],
  export: ['export', RUN, '--format', 'bundle', '--out', 'again.zip', '--force'],
  import: ['import', 'bundle.zip'],
  prompts: ['prompts'],
  gc: ['gc'],
  doctor: ['doctor', '--model', 'scripted'],
};

let original, endpoint, tools, hub;
let isHanging = false;

function commandIn(folder, under) {
  const model = ['--model', 'scripted', '--tools', tools.url];
  // The hub is never asked for weights here, but `doctor` looks for it.
  const env = { HF_ENDPOINT: hub.origin };
  return (words) =>
    retac(
      folder,
      words.flatMap((word) => (word === 'MODEL' ? model : word)),
      env,
      under,
    );
}

const giveModel = (folder, rest = {}) =>
  writeFileSync(
    join(folder, 'models.json'),
    JSON.stringify({ profiles: { scripted: { baseUrl: endpoint.url, ...rest } } }),
  );

beforeAll(async () => {
  const script = fallibleRetac(() => 0.5, { errorRate: 0 });
  const answer = (call) => (call.role === 'probe' ? { left_half: 'yellow', right_half: 'green' } : script(call));
  endpoint = await scriptedEndpoint((call) => (isHanging ? new Promise(() => undefined) : answer(call)));
  tools = await toolServer(plantedDetector(SCENE));
  hub = await loopbackServer();
  original = mkdtempSync(join(tmpdir(), 'retac-mishaps-'));
  copyFileSync(SAMPLE_VIDEO, join(original, VIDEO));
  giveModel(original);
  const rows = ['A', 'C'].map((answer) => `${VIDEO},Which appears first?,table|lamp|stool,${answer}`);
  writeFileSync(join(original, 'questions.csv'), ['media,question,choices,answer', ...rows].join('\n'));
  for (const words of [
    [...COMMANDS.run, '--out', RUN],
    [...EVALUATE, '--out', 'first', 'MODEL'],
    ['export', RUN, '--format', 'bundle', '--out', 'bundle.zip'],
  ])
    expect(await commandIn(original)(words)).toMatchObject({ status: 0 });
});

afterAll(() => {
  [endpoint, tools, hub].forEach((server) => server.close());
  rmSync(original, { recursive: true, force: true });
});

/** A copy of the prepared folder. Without `frames`, they have to be made from the video again. */
function setUp({ frames = true } = {}) {
  const folder = join(scratch(), 'work');
  cpSync(original, folder, { recursive: true });
  const at = (name) => join(folder, name);
  if (!frames) rmSync(at('.retac'), { recursive: true });
  const stored = readdirSync(folder, { recursive: true })
    .filter((name) => /\.(retac|jsonl?)$/.test(name) && name !== 'models.json' && statSync(at(name)).isFile())
    .map((name) => [at(name), readFileSync(at(name), 'utf8')]);
  const command = commandIn(folder);
  return {
    folder,
    at,
    command,
    async expectRecovery(ended, cause, mend, again) {
      // An export goes without what is not to be had, and says so.
      if (!/Frames are left out/.test(ended.stderr)) expect(ended.status, ended.stdout).toBeOneOf([1, 2]);
      expect(ended.stderr + ended.stdout).toMatch(cause);
      expect(ended.stderr).not.toMatch(/^\s+at |\bE[A-Z]{4,}:/m);
      expect(stored.filter(([file, text]) => !readFileSync(file, 'utf8').startsWith(text))).toEqual([]);
      mend();
      const { status, stderr } = await command(again);
      expect(status, stderr).toBe(0);
    },
  };
}

const canForbid = process.platform !== 'win32' && spawnSync('env', [...MORTAL, 'true']).status === 0;

describe.runIf(canForbid)('a read-only folder', () => {
  function readOnly(options) {
    const place = setUp(options);
    const chmod = (mode) => execFileSync('chmod', ['-R', mode, place.folder]);
    if (options?.garbage) writeFileSync(place.at(`.retac/blobs/${'0'.repeat(64)}.jpg`), 'unused');
    if (options?.garbage) execFileSync('touch', ['-t', '202001010000', place.at(`.retac/blobs/${'0'.repeat(64)}.jpg`)]);
    chmod('a-w');
    onTestFinished(() => void chmod('u+w'));
    return { ...place, mortal: commandIn(place.folder, MORTAL), mend: () => chmod('u+w') };
  }

  test.for([
    'run',
    'frames',
    'edit',
    'rerun',
    'blame',
    'inject',
    'eval',
    'export',
    'import',
    'prompts',
    'gc',
    'doctor',
  ])('is named by %s, before any call is paid for', async (name) => {
    const { mortal, mend, expectRecovery } = readOnly({ garbage: name === 'gc' });
    endpoint.takeRoles();
    const ended = await mortal(COMMANDS[name]);
    expect(endpoint.takeRoles().filter((role) => role !== 'probe')).toEqual([]);
    await expectRecovery(ended, /Cannot (write|delete) .*: permission denied/, mend, COMMANDS[name]);
  });

  test('can be read, previewed, reported on and exported from', async () => {
    const { mortal } = readOnly();
    const elsewhere = scratch();
    for (const words of [
      ['show', RUN],
      [...COMMANDS.edit, '--dry-run'],
      [...COMMANDS.rerun, '--dry-run'],
      [...EVALUATE, '--out', 'first', '--dry-run', 'MODEL'],
      ['score', 'table', '--predictions', 'first'],
      ['report', 'first'],
      ['compare', 'first', 'first'],
      ['labels', 'first'],
      ['gc', '--dry-run'],
      ...['bundle', 'html', 'otlp'].map((format) => [
        'export',
        RUN,
        '--format',
        format,
        '--out',
        join(elsewhere, format),
      ]),
    ]) {
      const { status, stderr } = await mortal(words);
      expect(status, `${words.join(' ')}: ${stderr}`).toBe(0);
    }
  });
});

test
  .runIf(process.platform === 'linux')
  .for(['run', 'frames', 'op', 'edit', 'rerun', 'blame', 'inject', 'eval', 'export'])(
  'a killed worker is named by %s',
  async (name) => {
    const { command, expectRecovery } = setUp({ frames: false });
    const running = command(COMMANDS[name]);
    await killChildOf(running);
    await expectRecovery(await running, /The video and detection process stopped/, () => undefined, COMMANDS[name]);
  },
);

test.for(['run', 'edit', 'rerun', 'blame', 'inject', 'eval', 'doctor'])(
  'an endpoint that hangs is named by %s',
  async (name) => {
    const { folder, command, expectRecovery } = setUp();
    giveModel(folder, { timeoutSeconds: 0.2 });
    isHanging = true;
    const ended = await command(COMMANDS[name]).finally(() => (isHanging = false));
    await expectRecovery(
      ended,
      /The endpoint (did not answer in time|answered none of .*timed out)/,
      () => giveModel(folder),
      COMMANDS[name],
    );
  },
);

describe.for([
  ['moved', /vidéo 1.mp4 does not exist/],
  ['changed', /vidéo 1.mp4 has changed since/],
])('a video that has %s', ([mishap, cause]) => {
  test.for(['edit', 'rerun', 'blame', 'inject', 'export'])(
    'is named by %s, when the frames are gone too',
    async (name) => {
      const { at, command, expectRecovery } = setUp({ frames: false });
      if (mishap === 'moved') renameSync(at(VIDEO), at('elsewhere.mp4'));
      else appendFileSync(at(VIDEO), 'more');
      const mend = () => copyFileSync(SAMPLE_VIDEO, at(VIDEO));
      await expectRecovery(await command(COMMANDS[name]), cause, mend, COMMANDS[name]);
    },
  );
});
