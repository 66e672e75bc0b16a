import { readFile } from 'node:fs/promises';
import { failure, inputError } from '../errors';
import { Sampling, type Frame } from '../frame';
import type { ShownFrame } from '../models/model';
import { findMedia, fingerprintOf, mediaJob } from '../storage/media';
import { writeCached, type Store } from '../storage/store';
import type { Report } from '../worker/api';
import type { Worker } from '../worker/client';

export interface MediaContext {
  store: Store;
  worker: Worker;
  signal?: AbortSignal | undefined;
  report?: Report | undefined;
}

/** Raise it when the same media would give other frames, so that cached samplings are not served. */
const SAMPLER_VERSION = 1;
export const DEFAULT_FRAMES = 32;
export const MAX_FRAMES = 4096;

/** Samples a video, a folder of images or several images into the store's blobs. */
export async function loadFrames(paths: string[], count: number, context: MediaContext): Promise<Sampling> {
  const sampling = await sample(paths, count, context);
  const geometryFiles = await geometryFilesOf(() => paths, sampling.frames, context.store);
  return geometryFiles === undefined ? sampling : { ...sampling, geometryFiles };
}

async function sample(paths: string[], count: number, context: MediaContext): Promise<Sampling> {
  if (!Number.isInteger(count) || count < 1 || count > MAX_FRAMES) {
    throw inputError(`Cannot sample ${count} frames.`, `Ask for a whole number from 1 to ${MAX_FRAMES}.`);
  }
  const { store, worker } = context;
  const media = await findMedia(paths, 'Give a local video, a folder of images or image files.');
  const key = { version: SAMPLER_VERSION, count, ...media };
  const cached = await store.cached('frames', key, Sampling);
  if (cached?.frames.every(({ digest }) => store.hasBlob(digest))) return cached;

  const [sampled, fingerprint] = await Promise.all([
    worker.call('media.sample', { ...mediaJob(media, store), count }, context),
    fingerprintOf(media.files),
  ]);
  const sampling = { ...sampled, fingerprint };
  store.cache('frames', key, sampling);
  return sampling;
}

/** A digest of the depth and pose files that lie with the media now, if any do. */
export async function geometryFilesOf(paths: () => string[], frames: readonly Frame[], store: Store) {
  const { findGeometryFiles } = await import('../operations/reconstruction/files/source');
  return (await findGeometryFiles(paths, frames, store))?.digest;
}

/** Rebuilds a run's missing blobs from its media, under their recorded digests. */
export async function restoreFrames(paths: string[], recorded: Sampling, context: MediaContext): Promise<void> {
  const { store, worker } = context;
  const missing = () => recorded.frames.filter(({ digest }) => !store.hasBlob(digest));
  if (missing().length === 0) return;

  const remedy = `This run's frames are rebuilt from it: put the original back there, or copy the run's blobs to ${store.blobFolder}.`;
  const media = await findMedia(paths, remedy);
  if ((await fingerprintOf(media.files)) !== recorded.fingerprint) {
    throw inputError(`${paths.join(', ')} has changed since this run was recorded.`, remedy);
  }
  await worker.call('media.restore', { ...mediaJob(media, store), frames: missing() }, context);
  const [lost] = missing();
  if (lost) throw inputError(`Frame ${lost.id} could not be decoded from ${paths.join(', ')}.`, remedy);
}

/** The JPEG for a model request. It is the same bytes every time, so that an endpoint's prefix cache hits. */
export async function readFrame(frame: ShownFrame, longSide: number, context: MediaContext): Promise<Buffer> {
  const { store, worker } = context;
  const readBlob = () =>
    readFile(store.blobPath(frame.digest)).catch(() => {
      throw failure(`Frame ${frame.id} is missing from ${store.blobFolder}.`, 'Rerun to rebuild it from the media.');
    });
  const { marking } = frame;
  if (marking)
    return Buffer.from(await worker.call('media.mark', { jpeg: await readBlob(), marking, longSide }, context));
  if (Math.max(frame.width, frame.height) <= longSide) return readBlob();

  const copy = store.cachePath('shrunk', { digest: frame.digest, longSide });
  const cached = await readFile(copy).catch(() => undefined);
  if (cached?.length) return cached;
  const shrunk = Buffer.from(await worker.call('media.shrink', { jpeg: await readBlob(), longSide }, context));
  writeCached(copy, shrunk);
  return shrunk;
}

/** A stored frame as a data address, for a file that must stand alone. */
export const pictureOf = async (store: Store, digest: string) =>
  `data:image/jpeg;base64,${await readFile(store.blobPath(digest), 'base64')}`;
