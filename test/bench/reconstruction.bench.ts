import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadCloud } from '../../src/operations/reconstruction/load-cloud';
import { reconstructGeometry } from '../../src/operations/reconstruction/operation';
import { loadFrames } from '../../src/runs/frames';
import { Store } from '../../src/storage/store';
import { Worker } from '../../src/worker/client';
import { errorsOf, posesOf, ROOM } from '../operations/reconstruction/walks';
import { WORKER_SCRIPT } from '../support/paths';
import { reconstructAround, walkFor } from '../worker/reconstruction/stand-in';

const SEEDS = [1, 2, 3, 4, 5];

async function timed(work) {
  const start = performance.now();
  return [await work(), performance.now() - start];
}

function row(name, records, poses, ...times) {
  const errors = records.map((record) => errorsOf(record, poses));
  const worst = (of) => Math.max(...errors.map(of));
  const isMetric = records[0].units === 'meters';
  const cells = [
    -worst(({ placed }) => -placed),
    worst(({ gravity }) => gravity ?? NaN).toFixed(2),
    worst(({ turn }) => turn).toFixed(1),
    isMetric ? worst(({ path }) => 100 * path).toFixed(1) : '',
    isMetric ? worst(({ scale }) => 100 * Math.abs(scale - 1)).toFixed(1) : '',
    ...times.map((ms) => ms.toFixed(ms < 10 ? 1 : 0)),
  ];
  console.log(`| ${name} | ${cells.join(' | ')} |`);
}

export default async function bench() {
  const data = process.env.RETAC_TEST_DATA;
  if (!data) return console.log('Skipped: RETAC_TEST_DATA is not set.');
  const walks = {
    sample: ROOM,
    'dense walk': join(data, 'rgbd-hololens-dense'),
    'hard walk': join(data, 'rgbd-hololens'),
  };
  const store = new Store(mkdtempSync(join(tmpdir(), 'retac-bench-')));
  const worker = new Worker(WORKER_SCRIPT);

  async function measure(geometry, name) {
    const { frames, fingerprint, geometryFiles } = await loadFrames([walks[name]], 32, { store, worker });
    const media = { paths: () => [walks[name]], fingerprint };
    const scene = { frames, media, settings: { geometry, geometryFiles }, store, worker, report() {} };
    const [{ record }, first] = await timed(() => reconstructGeometry.run({}, scene));
    const [, again] = await timed(() => reconstructGeometry.run({ frame_ids: [1, 2] }, scene));
    const [, load] = await timed(() => loadCloud(record.cloud, scene));
    row(`${geometry}, ${name}`, [record], posesOf(walks[name]), first, again, load);
  }

  console.log(
    `32 frames. Errors are the worst of any frame, and for the stand-in of ${SEEDS.length} seeds, with no fit.\n`,
  );
  console.log(
    '| Source, scene | Placed | Gravity, deg | Aim, deg | Path, cm | Scale, % | First, ms | Again, ms | Cloud, ms |',
  );
  console.log('|---|---|---|---|---|---|---|---|---|');
  try {
    for (const name of Object.keys(walks)) await measure('files', name);
    for (const name of ['dense walk', 'hard walk']) {
      const walk = await walkFor(walks[name]);
      const runs = [];
      for (const seed of SEEDS) runs.push(await timed(() => reconstructAround(walk, seed, store)));
      row(
        `network's stand-in, ${name}`,
        runs.map(([{ record }]) => record),
        walk.poses,
        runs.at(-1)[1],
      );
    }
    if (spawnSync('colmap', ['help']).error) console.log('COLMAP is not installed.');
    else await measure('colmap', 'dense walk');
  } finally {
    worker.stop();
    rmSync(store.root, { recursive: true });
  }
}
