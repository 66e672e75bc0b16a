// How often COLMAP bends a short clip, and whether its record then says so. The clips are cut from the sample.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Matrix4 } from 'three';
import { FRAME_COUNT, poseAt } from '../../scripts/sample/walk';
import { evenlySpaced } from '../../src/lists';
import { reconstructGeometry } from '../../src/operations/reconstruction/operation';
import { loadFrames } from '../../src/runs/frames';
import { Store } from '../../src/storage/store';
import { Worker } from '../../src/worker/client';
import { errorsOf } from '../operations/reconstruction/walks';
import { SAMPLE_VIDEO, WORKER_SCRIPT } from '../support/paths';

const [CLIPS, LENGTH, STEP] = [16, 21, 6];

export default async function bench() {
  if (spawnSync('colmap', ['help']).error) return console.log('Skipped: COLMAP is not installed.');
  const store = new Store(mkdtempSync(join(tmpdir(), 'retac-bench-')));
  const worker = new Worker(WORKER_SCRIPT);
  console.log(`| ${LENGTH} frames from | Placed | Worst aim, deg | Seconds | Doubt |\n|---|---|---|---|---|`);
  try {
    for (const first of evenlySpaced(FRAME_COUNT - (LENGTH - 1) * STEP, CLIPS)) {
      const clip = join(store.root, `${first}.mp4`);
      const cut = ['-vf', `select='gte(n,${first})*not(mod(n-${first},${STEP}))'`, '-frames:v', String(LENGTH)];
      execFileSync('ffmpeg', ['-v', 'error', '-i', SAMPLE_VIDEO, ...cut, '-fps_mode', 'vfr', '-crf', '18', clip]);
      const { frames, fingerprint } = await loadFrames([clip], LENGTH, { store, worker });
      const media = { paths: () => [clip], fingerprint };
      const scene = { frames, media, settings: { geometry: 'colmap' }, store, worker, report() {} };
      const start = performance.now();
      const { record } = await reconstructGeometry.run({}, scene);
      const seconds = (performance.now() - start) / 1000;
      const poses = frames.map(({ sourceIndex }) => new Matrix4(...poseAt(first + sourceIndex * STEP)));
      const { placed, turn } = errorsOf(record, poses);
      console.log(
        `| ${first} | ${placed} | ${turn.toFixed(1)} | ${seconds.toFixed(0)} | ${record.camera_doubt ?? ''} |`,
      );
    }
  } finally {
    worker.stop();
    rmSync(store.root, { recursive: true });
  }
}
