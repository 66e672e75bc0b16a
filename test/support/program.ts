import { spawn } from 'node:child_process';
import { onTestFinished, vi } from 'vitest';
import { freePort } from './loopback';

/** Starts a server program on a free loopback port for this test. `argsFor(port)` gives its arguments. */
export async function serve(command, argsFor, isReady = () => true) {
  const port = await freePort();

  const child = spawn(command, argsFor(String(port)), { stdio: 'ignore' });
  onTestFinished(() => void child.kill('SIGKILL'));
  const origin = `http://127.0.0.1:${port}`;
  const answers = async () => {
    if (!isReady(await fetch(`${origin}/health`))) throw new Error(`${command} is not ready.`);
  };
  await vi.waitFor(answers, { timeout: 120_000, interval: 250 });
  return { origin, child };
}
