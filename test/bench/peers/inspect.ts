import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { installed } from './install';

export const VERSION = '0.3.299';

// Its fastest settings: it keeps no frame and shows nothing.
const BASELINE = '--no-log-images --display none --no-log-realtime --no-log-model-api --ctl-server false'.split(' ');

/** Installs Inspect AI on first use. Gives a function that runs it on a table; its promise also has the `child`. */
export async function inspectAi() {
  const home = await installed(`inspect-ai-${VERSION}`, (folder) => {
    execFileSync('python3', ['-m', 'venv', folder]);
    execFileSync(join(folder, 'bin/python'), ['-m', 'pip', 'install', '--quiet', `inspect-ai==${VERSION}`, 'openai']);
  });
  return (cwd, table, url, concurrency) => {
    copyFileSync(join(import.meta.dirname, 'inspect_task.py'), join(cwd, 'task.py'));
    const task = ['task.py', '-T', `table=${table}`, '--model', 'openai-api/bench/scripted'];
    const child = spawn(
      join(home, 'bin/python'),
      ['-m', 'inspect_ai', 'eval', ...task, '--max-connections', concurrency, ...BASELINE],
      {
        cwd,
        env: { ...process.env, BENCH_BASE_URL: url, BENCH_API_KEY: 'none', XDG_DATA_HOME: cwd, XDG_CACHE_HOME: cwd },
        stdio: ['ignore', 'ignore', 'inherit'],
      },
    );
    return Object.assign(
      once(child, 'close').then(([status]) => ({ status })),
      { child },
    );
  };
}
