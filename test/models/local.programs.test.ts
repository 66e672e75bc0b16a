// The real llama-server, with a blind stand-in model whose replies are cut short.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { readRun } from '../../src/storage/run-reader';
import { retac } from '../support/cli';
import { SAMPLE_VIDEO, scratch, TOOLS } from '../support/environment';

const MODEL = `local:${join(TOOLS, 'blind-model/model.gguf')}`;
const eventually = (read) => expect.poll(read, { timeout: 60_000 });

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** The llama-server on its PATH notes each start, and then becomes the real one. */
function bench() {
  const folder = scratch();
  const log = join(folder, 'started');
  const script = `#!/bin/sh\n[ "$1" = --version ] || echo $$ >> '${log}'\nexec '${TOOLS}/llama/bin/llama-server' "$@"\n`;
  writeFileSync(join(folder, 'llama-server'), script, { mode: 0o755 });
  const env = {
    PATH: folder + delimiter + process.env.PATH,
    LLAMA_ARG_N_PREDICT: '12',
    LLAMA_OFFLINE: '1',
    LLAMA_CACHE: folder,
  };
  const command = (words, more) => retac(folder, words, { ...env, ...more });
  return {
    folder,
    command,
    ask: (model, more) =>
      command(
        ['run', SAMPLE_VIDEO, '--question', 'How many chairs?', '--frames', '4', '--out', 'r.retac', '--model', model],
        more,
      ),
    servers: () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n').map(Number) : []),
    tries: () => [...readRun(join(folder, 'r.retac')).calls.values()].flatMap(({ tries }) => tries),
  };
}

test('one server takes the frames, and is gone afterwards; a rerun needs the file named again', async () => {
  const { ask, command, servers, tries, folder } = bench();
  const { status, stderr } = await ask(MODEL);
  expect(stderr).toContain('Starting llama.cpp with local:model.gguf');
  expect([status, stderr]).toEqual([1, expect.stringContaining('gave no usable native reply in 3 tries')]);
  expect(tries().map(({ outcome, usage }) => [outcome, usage.output])).toEqual(Array(3).fill(['malformed', 12]));
  expect(readFileSync(join(folder, 'r.retac'), 'utf8')).not.toContain('blind-model');
  await eventually(() => servers().map(isAlive)).toEqual([false]);

  expect(await command(['rerun', 'r.retac'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('name it too'),
  });
  expect((await command(['rerun', 'r.retac', '--model', MODEL, '--dry-run'])).status).toBe(0);
  expect(servers()).toHaveLength(1);
  await command(['rerun', 'r.retac', '--model', MODEL]);
  expect([servers().length, tries().length]).toEqual([2, 6]);
});

test.each(['SIGINT', 'SIGKILL'])('the server does not outlive a command that gets %s', async (signal) => {
  const { ask, servers } = bench();
  const running = ask(MODEL, { LLAMA_ARG_N_PREDICT: '4096' });
  let said = '';
  running.child.stderr.on('data', (text) => (said += text));
  await eventually(() => said).toContain('Asking local:model.gguf');
  expect(servers().map(isAlive)).toEqual([true]);
  running.child.kill(signal);
  await running;
  await eventually(() => servers().map(isAlive)).toEqual([false]);
});

test("a model that cannot be loaded fails with the server's own words", async () => {
  const { ask, folder } = bench();
  writeFileSync(join(folder, 'broken.gguf'), 'not a model');
  const { status, stderr } = await ask('local:broken.gguf');
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/could not load local:broken\.gguf \(.*error loading model.*\)\. Check/),
  ]);
});

test('a repository that cannot be fetched fails too', async () => {
  const { status, stderr } = await bench().ask('local');
  expect(stderr).toContain('downloads it the first time');
  expect([status, stderr]).toEqual([1, expect.stringMatching(/could not load local:Qwen.*\(.*download.*\)/)]);
});
