import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadFrames } from '../../src/runs/frames';
import { Store } from '../../src/storage/store';
import { Worker } from '../../src/worker/client';
import { clip, run } from './clips';

const COUNT = 32;
const ROUNDS = 3;
const CASES = [
  { name: '480p, 2 min', size: '640:480', seconds: 120, keyframes: 250 },
  { name: '480p, 2 min', size: '640:480', seconds: 120, keyframes: 30 },
  { name: '1080p, 1 min', size: '1920:1080', seconds: 60, keyframes: 250 },
  { name: '1080p, 1 min', size: '1920:1080', seconds: 60, keyframes: 30 },
];

/** Counts packets, which is quick, and not frames, which would decode the video twice. */
function baseline(file, folder) {
  const entries = '-select_streams v:0 -count_packets -show_entries stream=nb_read_packets -of csv=p=0'.split(' ');
  const length = parseInt(run('ffprobe', entries, file));
  const indexes = Array.from({ length: COUNT }, (_, i) => Math.floor((i * (length - 1)) / (COUNT - 1)));
  const select = `select='${indexes.map((index) => `eq(n,${index})`).join('+')}'`;
  run('ffmpeg', '-i', file, '-vf', select, '-fps_mode', 'passthrough', '-q:v', '2', join(folder, '%d.jpg'));
  return indexes.slice(0, readdirSync(folder).length);
}

async function ours(file, folder) {
  const worker = new Worker(join(import.meta.dirname, '../../dist/worker.js'));
  const { frames } = await loadFrames([file], COUNT, { store: new Store(folder), worker }).finally(() => worker.stop());
  return frames.map(({ sourceIndex }) => sourceIndex);
}

async function timed(method, file) {
  const folder = mkdtempSync(join(tmpdir(), 'retac-bench-'));
  const start = performance.now();
  const indexes = await method(file, folder);
  const seconds = (performance.now() - start) / 1000;
  rmSync(folder, { recursive: true });
  return { seconds, indexes: indexes.join() };
}

const median = (runs) => runs.map(({ seconds }) => seconds).sort((a, b) => a - b)[Math.floor(runs.length / 2)];

export default async function bench() {
  if (!process.env.RETAC_TEST_DATA) return console.log('Skipped: RETAC_TEST_DATA is not set.');

  console.log(`Seconds for ${COUNT} exact JPEG frames, median of ${ROUNDS}, with a cold cache and a new process.\n`);
  console.log('| Clip | Keyframe every | ffprobe and ffmpeg | ReTAC | Ratio |\n|---|---|---|---|---|');
  let product = 1;
  for (const each of CASES) {
    const file = clip(each);
    const [theirs, mine] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      theirs.push(await timed(baseline, file));
      mine.push(await timed(ours, file));
    }
    if (mine[0].indexes !== theirs[0].indexes) throw new Error(`The two took different frames from ${file}.`);
    const figures = [median(theirs), median(mine), median(theirs) / median(mine)];
    product *= figures[2];
    console.log(`| ${each.name} | ${each.keyframes} | ${figures.map((figure) => figure.toFixed(2)).join(' | ')} |`);
  }
  console.log(`| Geometric mean | | | | ${(product ** (1 / CASES.length)).toFixed(2)} |`);
}
