// Whole commands, as a user waits for them, on a usual input and on one ten times as large.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Labels } from '../../src/annotation/labels';
import { evaluationIn, firstError, ONE } from '../annotation/support';
import { evaluation, outcome, save } from '../evaluation/made-up';
import { retac } from '../support/cli';
import { loopbackServer } from '../support/loopback';
import { SAMPLE_VIDEO } from '../support/paths';
import { scaledAgent } from './editor/scaled-agent';
import { peakOf } from './memory';

async function timed(work, times = 3) {
  const taken = [];
  while (taken.length < times) {
    const start = performance.now();
    const { status, stderr } = (await work()) ?? {};
    if (status) throw new Error(stderr);
    taken.push(performance.now() - start);
  }
  return taken.sort((a, b) => a - b)[times >> 1].toFixed(0);
}

/** Each command's milliseconds in a new folder, with everything `scale` times its usual size. */
async function measure(folder, scale) {
  mkdirSync(folder);
  const times = {};
  const command = (...args) => retac(folder, args);
  const time = async (what, args, repeats) => (times[what] = await timed(() => command(...args), repeats));
  const video = [SAMPLE_VIDEO, '--frames', String(32 * scale)];
  const asking = (names) => ['run', ...video, '--question', `Which appears first: ${names}?`];

  const running = command(...asking('couch, clock or tv'), '--out', 'a.retac');
  const peak = peakOf(running);
  times['`run` on a new video (32 frames)'] = await timed(() => running, 1);
  times['Its peak memory, both processes (MB)'] = ((await peak) / 1e6).toFixed(0);
  await time('`run` about other objects in it', asking('vase, chair or microwave'));
  await time('`op`, on frames already searched', ['op', 'object_detection', ...video, '--args', '{"objects":["tv"]}']);
  await time('`show`', ['show', 'a.retac'], 9);

  let edits = 0;
  const editing = () => ['edit', 'a.retac', 'evidence/s1.1', '--set', `value=${1 + (edits++ % 4)}`];
  times['`edit`'] = await timed(() => command(...editing()), 3 * scale - 1);
  await time('`show`, then (3 branches)', ['show', 'a.retac'], 5);
  await time('`edit --dry-run`', [...editing(), '--dry-run']);
  await time('`rerun`', ['rerun', 'a.retac']);
  await time('`gc --dry-run`', ['gc', '--dry-run']);
  rmSync(join(folder, '.retac'), { recursive: true });
  await time('`frames`, of a new video', ['frames', ...video, '--out', 'frames'], 1);

  await time('`prompts`', ['prompts', '--out', 'prompts'], 1);

  const agent = await scaledAgent(1);
  try {
    copyFileSync(SAMPLE_VIDEO, join(folder, 'room.mp4'));
    await agent.run(folder, 'scripted.retac');
    const onCopy = async (what, name, ...args) => {
      copyFileSync(join(folder, 'scripted.retac'), join(folder, `${name}.retac`));
      times[what] = await timed(() => agent.command(folder, name, `${name}.retac`, ...args), 1);
    };
    await onCopy('`rerun --times` (10), with a scripted model', 'rerun', '--times', `${10 * scale}`);
    await onCopy('`blame` (100 calls)', 'blame', '--truth', 'A', '--max-calls', `${100 * scale}`);
    const planting = ['--truth', 'C', '--failures', `${scale}`, '--max-calls', '100', '--out', 'planted'];
    await onCopy('`inject` (one failure, and 100 calls to find it)', 'inject', ...planting);
  } finally {
    agent.close();
  }

  for (const every of [2, 3]) {
    const outcomes = Array.from({ length: 500 * scale }, (_, index) => outcome(index, Number(index % every === 0)));
    save(join(folder, `one-in-${every}`), evaluation(outcomes));
  }
  await time('`score` (500 questions)', ['score', 'table', '--predictions', 'one-in-2']);
  await time('`report`', ['report', 'one-in-2']);
  await time('`compare`', ['compare', 'one-in-2', 'one-in-3']);

  const [failures, labels] = [evaluationIn(folder, Array(20 * scale).fill(0)), new Labels({ folder })];
  for (let index = 0; index < 20 * scale; index++) labels.add(ONE, failures.at(index, 'plan'), firstError('planning'));
  await time('`labels` (20 labelled runs)', ['labels', failures.folder]);
  return times;
}

export default async function bench() {
  const folder = mkdtempSync(join(tmpdir(), 'retac-bench-'));
  const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);
  const hub = await loopbackServer();
  try {
    // Downloads the weights, if need be.
    await retac(folder, ['run', SAMPLE_VIDEO, '--question', 'Which appears first: couch or tv?', '--frames', '2']);
    row('Milliseconds, on the sample by the rules', 'Usual (its size)', 'Ten times that');
    row('---', '---', '---');
    row('`node -e 0`', await timed(() => void execFileSync(process.execPath, ['-e', '0']), 9), '');
    row('`--help`', await timed(() => retac(folder, ['--help']), 9), '');
    const mirror = { HF_ENDPOINT: hub.origin };
    row('`doctor`, with a hub on this machine', await timed(() => retac(folder, ['doctor'], mirror)), '');
    const [usual, large] = [await measure(join(folder, 'usual'), 1), await measure(join(folder, 'large'), 10)];
    for (const what of Object.keys(usual)) row(what, usual[what], large[what]);
  } finally {
    hub.close();
    rmSync(folder, { recursive: true });
  }
}
