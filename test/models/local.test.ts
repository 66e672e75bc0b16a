import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ModelDirectory } from '../../src/models/directory';
import { contextSizeFor } from '../../src/models/llama-server';
import { DEFAULT_REPOSITORY, localModel } from '../../src/models/local';
import { scratch } from '../support/environment';

/** With an empty PATH, so that a model which may be loaded gets as far as the missing program. */
const directory = (chosen) =>
  new ModelDirectory({
    environment: { PATH: scratch() },
    profilesFile: join(scratch(), 'models.json'),
    chosen,
    remedies: { address: '', key: '' },
  });

function files(...names) {
  const folder = scratch();
  for (const name of names) writeFileSync(join(folder, name), name);
  return names.map((name) => join(folder, name));
}

const MISSING = /llama-server is not on the PATH\. Install it with/;
const UNNAMED = /loaded only if you name it too/;

test('plain local is the default repository, under its full name', () => {
  expect(localModel('local')).toEqual({
    spec: { name: `local:${DEFAULT_REPOSITORY}` },
    flags: ['--hf-repo', DEFAULT_REPOSITORY],
  });
});

test('a file takes its own encoder from beside it, and its spec holds no path', () => {
  const [model, , encoder] = files('Qwen3-VL-2B-F16.gguf', 'mmproj-gemma-F16.gguf', 'mmproj-Qwen3-VL-2B-Q8_0.gguf');
  const { spec, flags } = localModel(`local:${model}`);
  expect(flags).toEqual(['--model', model, '--mmproj', encoder]);
  expect(spec.name).toBe('local:Qwen3-VL-2B-F16.gguf');
  writeFileSync(model, 'trained further');
  expect(localModel(`local:${model}`).spec).not.toEqual(spec);
});

test.each([
  ['local:--help', /no repository or GGUF file/],
  ['local:gone.gguf', /Cannot read .*gone\.gguf: no such file/],
])('%s is refused', (name, message) => expect(() => localModel(name)).toThrow(message));

test('what only a run file names is not loaded', async () => {
  const [file] = files('model.gguf');
  for (const name of ['local:someone/else', `local:${file}`]) {
    const recorded = directory().spec(name);
    await expect(directory().connection(recorded)).rejects.toThrow(UNNAMED);
    await expect(directory().connection({ name })).rejects.toThrow(UNNAMED);
    await expect(directory(['local:gone.gguf', name]).require(recorded)).rejects.toThrow(MISSING);
  }
  await expect(directory().require(directory().spec('local'))).rejects.toThrow(MISSING);
});

test('the context has room for the frames as they are sent', () => {
  const frames = (count, width, height) => Array(count).fill({ width, height });
  const text = contextSizeFor([]);
  expect(contextSizeFor(frames(32, 1024, 768)) - text).toBeGreaterThan((32 * 1024 * 768) / 28 ** 2);
  expect(contextSizeFor(frames(32, 4096, 3072))).toBe(contextSizeFor(frames(32, 1024, 768)));
  expect(contextSizeFor(frames(32, 64, 48)) - text).toBeGreaterThan(32 * 256);
});
