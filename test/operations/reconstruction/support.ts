import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from 'vitest';
import { loadCloud } from '../../../src/operations/reconstruction/load-cloud';
import { reconstructGeometry } from '../../../src/operations/reconstruction/operation';
import { loadFrames } from '../../../src/runs/frames';
import { Store } from '../../../src/storage/store';
import { Worker } from '../../../src/worker/client';
import { scratch, WORKER_SCRIPT } from '../../support/environment';
import { namesIn, readRows, ROOM } from './walks';

export const worker = new Worker(WORKER_SCRIPT);
const shared = mkdtempSync(join(tmpdir(), 'retac-test-'));
afterAll(() => {
  worker.stop();
  rmSync(shared, { recursive: true, force: true });
});

export async function sceneOf(media, { count = 32, store = new Store(shared), ...settings } = {}) {
  const paths = [media].flat();
  const { frames, fingerprint, geometryFiles } = await loadFrames(paths, count, { store, worker });
  const all = { detector: 'auto', geometry: 'files', geometryFiles, ...settings };
  return { frames, media: { paths: () => paths, fingerprint }, settings: all, store, worker, report() {} };
}

export async function reconstruct(media, { frame_ids, ...options } = {}) {
  const scene = await sceneOf(media, options);
  const { record, setback } = await reconstructGeometry.run({ frame_ids }, scene);
  return { record, setback, scene, cloud: record.cloud && (await loadCloud(record.cloud, scene)) };
}

export function write(file, content) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, Array.isArray(content) ? content.map((row) => `${row.join(' ')}\n`).join('') : content);
}

/** A copy of some of the sample's frames, with their depth and poses, to be changed. */
export function smallRoom(indexes = [0, 4, 8, 12]) {
  const folder = join(scratch(), 'room');
  const stems = indexes.map((index) => namesIn(join(ROOM, 'images'))[index].replace('.jpg', ''));
  for (const name of ['K.txt', ...stems.flatMap((stem) => [`images/${stem}.jpg`, `depth/${stem}.png`])])
    cpSync(join(ROOM, name), join(folder, name));
  const poses = indexes.map((index) => readRows(join(ROOM, 'poses.txt'))[index]);
  write(join(folder, 'poses.txt'), poses);
  return { folder, stems, poses, at: (...parts) => join(folder, ...parts) };
}
