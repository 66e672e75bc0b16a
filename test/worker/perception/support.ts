import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import sharp from 'sharp';
import { onTestFinished, vi } from 'vitest';
import { Worker } from '../../../src/worker/client';
import { TOOLS, WORKER_SCRIPT } from '../../support/environment';
import { loopbackServer } from '../../support/loopback';

export const PYTHON = join(TOOLS, 'python/bin/python');

/** Runs a script of test/bench/peers, which prints JSON. */
export async function python(script, args, env = {}) {
  const file = join(import.meta.dirname, '../../bench/peers', script);
  const options = { maxBuffer: 1 << 28, env: { ...process.env, PYTHONDONTWRITEBYTECODE: '1', ...env } };
  return JSON.parse((await promisify(execFile)(PYTHON, [file, ...args], options)).stdout);
}

/** Stores images, given as files or bytes, as the frames of a scene. */
export async function framesOf(store, images) {
  const frames = [];
  for (const [index, image] of images.entries()) {
    const bytes = typeof image === 'string' ? readFileSync(image) : image;
    const { width, height } = await sharp(bytes).metadata();
    frames.push({ id: index + 1, sourceIndex: index, time: null, width, height, digest: store.putBlob(bytes) });
  }
  return frames;
}

export const filesIn = (folder) =>
  readdirSync(folder)
    .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
    .map((name) => join(folder, name));

export const pin = (bytes) => ({ bytes: bytes.length, sha256: createHash('sha256').update(bytes).digest('hex') });

/** Pins the files of `<modelFolder>/<repository>` as they are. */
export const checkpointIn = (modelFolder, repository, names) => ({
  repository,
  revision: 'main',
  files: Object.fromEntries(names.map((name) => [name, pin(readFileSync(join(modelFolder, repository, name)))])),
});

/** A model hub on loopback, named by HF_ENDPOINT until the test ends. Gives the list of paths asked for. */
export async function mockHub(respond) {
  const requests = [];
  const server = await loopbackServer((request, response) => {
    requests.push(request.url);
    respond(request, response);
  });
  vi.stubEnv('HF_ENDPOINT', `${server.origin}/`);
  vi.stubEnv('no_proxy', '127.0.0.1');
  onTestFinished(() => {
    vi.unstubAllEnvs();
    return server.close();
  });
  return requests;
}

export function startWorker() {
  const worker = new Worker(WORKER_SCRIPT);
  onTestFinished(() => worker.stop());
  return worker;
}
