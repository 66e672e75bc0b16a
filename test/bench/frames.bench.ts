import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadFrames } from '../../src/runs/frames';
import { Store } from '../../src/storage/store';
import { Worker } from '../../src/worker/client';

const COUNT = 32;
const ROUNDS = 5;
const CLIPS = join(tmpdir(), 'retac-bench-clips');
const CASES = [
  { name: '480p, 2 min', size: '640:480', seconds: 120, keyframes: 250 },
  { name: '480p, 2 min', size: '640:480', seconds: 120, keyframes: 30 },
  { name: '1080p, 1 min', size: '1920:1080', seconds: 60, keyframes: 250 },
  { name: '1080p, 1 min', size: '1920:1080', seconds: 60, keyframes: 30 },
];

const run = (program, ...args) => execFileSync(program, ['-v', 'error', ...args.flat()], { encoding: 'utf8' });

/** Real footage, looped to length at 30 frames a second. */
function clip(footage, { size, seconds, keyframes }) {
  const file = join(CLIPS, `${size.replace(':', 'x')}-${keyframes}.mp4`);
  if (existsSync(file)) return file;
  mkdirSync(CLIPS, { recursive: true });
  const input = ['-y', '-stream_loop', '-1', '-i', footage, '-an', '-vf', `setpts=N/30/TB,scale=${size}`, '-r', '30'];
  const codec = `-c:v libx264 -preset veryfast -g ${keyframes} -sc_threshold 0 -t ${seconds} -f mp4`.split(' ');
  run('ffmpeg', input, codec, `${file}.part`);
  renameSync(`${file}.part`, file);
  return file;
}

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
  const data = process.env.RETAC_TEST_DATA;
  if (!data) return console.log('Skipped: RETAC_TEST_DATA is not set.');
  const footage = join(data, 'vsi-scenes/scannet/scene0488_00.mp4');

  console.log(`Seconds for ${COUNT} exact JPEG frames, median of ${ROUNDS}, with a cold cache and a new process.\n`);
  console.log('| Clip | Keyframe every | ffprobe and ffmpeg | ReTAC | Ratio |\n|---|---|---|---|---|');
  let product = 1;
  for (const each of CASES) {
    const file = clip(footage, each);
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
