import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { ROOT } from './paths';

/**
 * Runs the built command in `cwd`, with none of the user's keys or profiles. The promise also has the `child`.
 * `under` is a program, with its arguments, that starts it.
 */
export function retac(cwd, args, env = {}, under = []) {
  const clean = { OPENAI_API_KEY: '', OPENAI_BASE_URL: '', RETAC_MODELS: join(cwd, 'models.json') };
  const [program, ...words] = [...under, process.execPath, join(ROOT, 'dist/cli.js'), ...args];
  const child = spawn(program, words, {
    cwd,
    env: { ...process.env, ...clean, ...env },
  });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'])
    child[stream].setEncoding('utf8').on('data', (text) => (output[stream] += text));
  const ended = new Promise((resolve) =>
    child.on('close', (status) => resolve({ status, ...output, json: () => JSON.parse(output.stdout) })),
  );
  return Object.assign(ended, { child });
}

export const choices = (...texts) => texts.flatMap((text) => ['--choice', text]);
