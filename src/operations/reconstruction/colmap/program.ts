// The user's COLMAP. It runs beside the worker, not in it, since cancelling kills the worker and would orphan it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { cancelled, codeOf } from '../../../errors';
import { brief } from '../../../text';
import { Absent, Unavailable } from '../source';

interface Launch {
  folder?: string;
  signal?: AbortSignal | undefined;
  onOutput?: (text: string) => void;
}

const program = () => process.env.RETAC_COLMAP || 'colmap';
const KEPT_OUTPUT = 20_000;

async function launch(args: string[], { folder = tmpdir(), signal, onOutput }: Launch) {
  if (signal?.aborted) throw cancelled();
  const child = spawn(program(), args, {
    cwd: folder,
    env: { ...process.env, GLOG_log_dir: folder },
    stdio: ['ignore', 'pipe', 'pipe'],
    windowsHide: true,
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-KEPT_OUTPUT);
      onOutput?.(text);
    });
  }
  const kill = () => child.kill('SIGKILL');
  signal?.addEventListener('abort', kill);
  process.on('exit', kill);
  try {
    await once(child, 'close');
  } catch (error) {
    const cause = codeOf(error) === 'ENOENT' ? 'is not installed' : `cannot be started (${codeOf(error) ?? ''})`;
    throw new Absent(`COLMAP ${cause}. Put it on the PATH, or name the program in RETAC_COLMAP.`);
  } finally {
    signal?.removeEventListener('abort', kill);
    process.off('exit', kill);
  }
  if (signal?.aborted) throw cancelled();
  return { output, ending: child.signalCode ?? child.exitCode };
}

const helps = new Map<string, string>();

/** What the program says of its version and commands, or of one command's options. */
export async function helpOn(command: string, signal?: AbortSignal) {
  const key = `${program()} ${command}`;
  const help = helps.get(key) ?? (await launch(command === 'help' ? [command] : [command, '-h'], { signal })).output;
  helps.set(key, help);
  return help;
}

export type Options = Record<string, string | number>;

/** A failure in these words is a result: the frames allow no model. */
const NO_MODEL = /failed to create (any )?sparse model|no images with matches|global mapping failed|no image pairs/i;

/** Options go by the last part of their names, since versions group them differently. Unknown ones are left out. */
export async function runColmap(command: string, options: Options, how: Launch) {
  const known = (await helpOn(command, how.signal)).match(/--[\w.]+/g) ?? [];
  const args = Object.entries(options).flatMap(([name, value]) => {
    const flag = known.find((other) => other === `--${name}` || other.endsWith(`.${name}`));
    return flag === undefined ? [] : [flag, String(value)];
  });
  const { output, ending } = await launch([command, ...args], how);
  if (ending === 0 || (typeof ending === 'number' && NO_MODEL.test(output))) return;
  const lastWords = brief(output.trim().split('\n').at(-1) ?? '', 150);
  throw new Unavailable(
    `COLMAP's ${command} stopped (${String(ending)}: ${lastWords}). Check free memory and space, and rerun.`,
  );
}
