import { execFile, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { cancelled, codeOf, failure, inputError } from '../errors';
import type { Frame } from '../frame';
import { sum } from '../lists';
import { brief } from '../text';
import type { Report } from '../worker/api';
import type { LocalModel } from './local';
import { DEFAULT_IMAGE_SIZE, pixelsSent, type Connection } from './spec';

const PROGRAM = 'llama-server';
const TEXT_TOKENS = 16_384;
/** Small models loop until something stops them. */
const REPLY_TOKENS = 4096;

/** Sits between us and the server, and kills it when our end of its input closes, as it does even if we are killed. */
const GUARDIAN = `
const [program, ...flags] = process.argv.slice(1);
const server = require('node:child_process').spawn(program, flags, { stdio: ['ignore', 2, 2], windowsHide: true });
const stop = () => server.kill('SIGKILL');
server.on('exit', () => process.exit());
process.on('SIGINT', stop).on('SIGTERM', stop).on('SIGHUP', stop).stdin.on('close', stop).resume();`;

export type Environment = Record<string, string | undefined>;

/** What a run needs of a server that is started for it. */
export interface Serving {
  frames: readonly Frame[];
  signal?: AbortSignal | undefined;
  report?: Report | undefined;
}

export async function requireLlamaServer(environment: Environment) {
  await promisify(execFile)(PROGRAM, ['--version'], { env: environment, timeout: 5000 }).catch((error: unknown) => {
    // Any other fault shows when it is started, in its own words.
    if (codeOf(error) !== 'ENOENT') return;
    throw inputError(
      `A local model needs llama.cpp, and ${PROGRAM} is not on the PATH.`,
      'Install it with "brew install llama.cpp", "winget install llama.cpp" or "conda install -c conda-forge llama.cpp".',
    );
  });
}

/** Enough for encoders that spend a token on 28x28 pixels, or up to 300 on any picture. */
export function contextSizeFor(frames: readonly Frame[]) {
  const tokensOf = (frame: Frame) => 32 + Math.max(300, pixelsSent(frame, DEFAULT_IMAGE_SIZE) / 28 ** 2);
  return Math.ceil((sum(frames.map(tokensOf)) + TEXT_TOKENS) / 1024) * 1024;
}

/** One llama-server on a free loopback port. It is stopped when `stop` aborts. */
export async function serve(
  model: LocalModel,
  serving: Serving,
  environment: Environment,
  stop: AbortSignal,
): Promise<Connection> {
  const { name } = model.spec;
  const isDownloaded = model.flags.includes('--hf-repo');
  const ended = AbortSignal.any([stop, ...(serving.signal ? [serving.signal] : [])]);
  const port = await freePort();
  if (ended.aborted) throw cancelled();
  // Other users of this machine, and web pages, can reach a loopback port too.
  const apiKey = randomUUID();
  // One slot, so that every call finds the frames in its cache.
  const flags = [...model.flags, '--host', '127.0.0.1', '--port', String(port), '--parallel', '1'];
  const guardian = spawn(process.execPath, ['-e', GUARDIAN, PROGRAM, ...flags], {
    stdio: ['pipe', 'ignore', 'pipe'],
    env: {
      // Given as llama.cpp's own variables, so that the user's outrank them.
      LLAMA_ARG_CTX_SIZE: String(contextSizeFor(serving.frames)),
      LLAMA_ARG_N_PREDICT: String(REPLY_TOKENS),
      ...environment,
      LLAMA_API_KEY: apiKey,
      ELECTRON_RUN_AS_NODE: '1',
    },
  });
  ended.addEventListener('abort', () => guardian.stdin.destroy());
  let log = '';
  guardian.stderr.setEncoding('utf8').on('data', (text: string) => (log = (log + text).slice(-8000)));
  const died = once(guardian, 'close').then(() => {
    if (ended.aborted) throw cancelled();
    const lines = log.trim().split('\n');
    const said = lines.find((line) => /error|failed/i.test(line)) ?? lines.at(-1) ?? '';
    throw failure(
      `${PROGRAM} could not load ${name} (${brief(said.replace(/^[\d.]+ \w /, ''), 240)}).`,
      `Check the ${isDownloaded ? 'name, the network' : 'file'} and free memory, then rerun.`,
    );
  });

  const downloads = isDownloaded ? ', which downloads it the first time' : '';
  serving.report?.({ message: `Starting llama.cpp with ${name}${downloads}` });
  const origin = `http://127.0.0.1:${port}`;
  while (!(await Promise.race([died, isReady(origin)]))) await Promise.race([died, sleep(100)]);
  serving.report?.({ message: `Asking ${name}` });
  return { baseUrl: `${origin}/v1`, apiKey, keyRemedy: 'Rerun to start the server again.' };
}

const isReady = (origin: string) =>
  fetch(`${origin}/health`).then(
    ({ ok }) => ok,
    () => false,
  );

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
