import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { freePort } from './loopback';

/** Debian's redis-server on a free loopback port. It saves nothing, so a restart forgets every job. */
export async function redisServer() {
  const port = await freePort();

  let child;
  const start = () =>
    new Promise((ready, failed) => {
      child = spawn('redis-server', ['--bind', '127.0.0.1', '--port', port, '--save', '', '--dir', tmpdir()]);
      child.on('error', failed).on('exit', () => failed(new Error('redis-server ended.')));
      child.stdout.on('data', (text) => /Ready to accept/.test(text) && ready());
    });
  await start();
  return { url: `redis://127.0.0.1:${port}`, start, kill: async () => child.kill('SIGKILL') && once(child, 'exit') };
}
