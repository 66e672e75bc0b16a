// Whole commands, as a user waits for them.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { retac } from '../support/cli';
import { SAMPLE_VIDEO } from '../support/paths';
import { peakOf } from './memory';

async function timed(work, times = 1) {
  const taken = [];
  while (taken.length < times) {
    const start = performance.now();
    const { status, stderr } = (await work()) ?? {};
    if (status) throw new Error(stderr);
    taken.push(performance.now() - start);
  }
  return taken.sort((a, b) => a - b)[times >> 1].toFixed(0);
}

export default async function bench() {
  const folder = mkdtempSync(join(tmpdir(), 'retac-bench-'));
  const command = (...args) => retac(folder, args);
  const ask = (names, ...more) => command('run', SAMPLE_VIDEO, '--question', `Which appears first: ${names}?`, ...more);
  const row = (what, ms) => console.log(`| ${what} | ${ms} |`);
  const editing = (file) => ['edit', file, 'evidence/s1.1', '--set', `value=${1 + (edits++ % 4)}`];
  let edits = 0;
  try {
    await ask('couch or tv', '--frames', '2');
    rmSync(join(folder, '.retac'), { recursive: true });
    console.log('| Command, on the sample by the rules | Milliseconds |\n| --- | --- |');
    row('`node -e 0`', await timed(() => void execFileSync(process.execPath, ['-e', '0']), 9));
    row('`--help`', await timed(() => command('--help'), 9));
    row('`run`, a new video', await timed(() => ask('couch, clock or tv', '--out', 'a.retac')));
    row('`run`, other objects in that video', await timed(() => ask('vase, chair or microwave'), 5));
    for (const size of ['1 branch', '50 branches']) {
      row(`\`show\`, ${size}`, await timed(() => command('show', 'a.retac'), 9));
      row(`\`edit --dry-run\`, ${size}`, await timed(() => command(...editing('a.retac'), '--dry-run'), 9));
      if (size === '1 branch') row('`edit`', await timed(() => command(...editing('a.retac')), 49));
    }
    rmSync(join(folder, '.retac'), { recursive: true });
    console.log(
      `\nPeak memory of a 32-frame run, both processes: ${((await peakOf(ask('couch or tv'))) / 1e9).toFixed(2)} GB`,
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
}
