import { createHash } from 'node:crypto';
import { constants } from 'node:fs';
import { access, mkdir, open, readdir, readFile, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { codeOf, failure, inputError, messageOf } from '../errors';
import { Sampling } from '../frame';
import type { ShownFrame } from '../models/model';
import type { Store } from '../storage/store';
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
export const MAX_FRAMES = 4096;

/** Samples a video, a folder of images or several images into the store's blobs. */
export async function loadFrames(paths: string[], count: number, context: MediaContext): Promise<Sampling> {
  if (!Number.isInteger(count) || count < 1 || count > MAX_FRAMES) {
    throw inputError(`Cannot sample ${count} frames.`, `Ask for a whole number from 1 to ${MAX_FRAMES}.`);
  }
  const { store, worker } = context;
  const media = await findMedia(paths, 'Give a local video, a folder of images or image files.');
  const key = { version: SAMPLER_VERSION, count, ...media };
  const cached = await store.cached('frames', key, Sampling);
  if (cached?.frames.every(({ digest }) => store.hasBlob(digest))) return cached;

  const [sampled, fingerprint] = await Promise.all([
    worker.call('media.sample', { ...jobInput(media, store), count }, context),
    fingerprintOf(media.files),
  ]);
  const sampling = { ...sampled, fingerprint };
  await store.cache('frames', key, sampling);
  return sampling;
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
  await worker.call('media.restore', { ...jobInput(media, store), frames: missing() }, context);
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
  await mkdir(dirname(copy), { recursive: true });
  await writeFileAtomic(copy, shrunk, { fsync: false });
  return shrunk;
}

/** A stored frame as a data address, for a file that must stand alone. */
export const pictureOf = async (store: Store, digest: string) =>
  `data:image/jpeg;base64,${await readFile(store.blobPath(digest), 'base64')}`;

interface MediaFile {
  path: string;
  size: number;
  /** Copying tools preserve the first; nothing preserves the second. */
  changed: [modified: number, status: number];
}

interface Media {
  files: MediaFile[];
  folder: string | undefined;
}

const jobInput = ({ files, folder }: Media, store: Store) => ({
  files: files.map(({ path }) => path),
  folder,
  storeRoot: resolve(store.root),
});

/** Throws, with the remedy, unless the media is there to be read. */
export async function findMedia(paths: string[], remedy: string): Promise<Media> {
  const [first] = paths;
  if (first === undefined) throw inputError('No media was given.', remedy);
  const refuse = (path: string) => (error: unknown) => {
    const reason = codeOf(error) === 'ENOENT' ? 'does not exist' : `cannot be read (${messageOf(error)})`;
    throw inputError(`${path} ${reason}.`, remedy);
  };
  const isFolder = paths.length === 1 && (await stat(first).catch(refuse(first))).isDirectory();
  const named = isFolder ? await imagesOf(first).catch(refuse(first)) : paths;
  if (named.length === 0) throw inputError(`${first} holds no images.`, remedy);
  const files = await Promise.all(named.map((path) => describe(path).catch(refuse(path))));
  if (!isFolder && files[0]?.size === 0) throw inputError(`${first} is empty.`, remedy);
  return { files, folder: isFolder ? resolve(first) : undefined };
}

async function describe(path: string): Promise<MediaFile> {
  const status = await stat(path);
  // Reading a pipe or a device might never end.
  if (!status.isFile()) throw new Error('it is not a plain file');
  await access(path, constants.R_OK);
  return { path: resolve(path), size: status.size, changed: [status.mtimeMs, status.ctimeMs] };
}

const IMAGE_NAME = /^[^.].*\.(jpe?g|jfif|png|webp|avif|tiff?|gif|bmp|hei[cf])$/is;

/** Captures and data sets keep their pictures in `images/`, beside depth maps, poses or a preview. */
async function imagesOf(folder: string) {
  const { compare } = new Intl.Collator('en', { numeric: true });
  const list = async (parent: string) =>
    (await readdir(parent, { withFileTypes: true }))
      .filter((entry) => !entry.isDirectory() && IMAGE_NAME.test(entry.name))
      .map(({ name }) => join(parent, name))
      .sort(compare);
  const [own, nested] = await Promise.all([list(folder), list(join(folder, 'images')).catch(() => [])]);
  return nested.length > own.length ? nested : own;
}

const PROBES = 64;
const PROBE_BYTES = 64 * 1024;

/** Hashes every file's size, and 64 stretches from each of 64 files: all of a small video, 4 MB of a huge one. */
async function fingerprintOf(files: MediaFile[]) {
  const hash = createHash('sha256').update(files.map(({ size }) => size).join());
  const buffer = Buffer.alloc(PROBE_BYTES);
  const step = Math.ceil(files.length / PROBES);
  for (const { path, size } of files.filter((_, i) => i % step === 0)) {
    const handle = await open(path);
    try {
      const stride = Math.max(PROBE_BYTES, Math.floor((size - PROBE_BYTES) / (PROBES - 1)));
      for (let position = 0; position < size; position += stride) {
        hash.update(buffer.subarray(0, (await handle.read({ buffer, position })).bytesRead));
      }
    } finally {
      await handle.close();
    }
  }
  return hash.digest('hex');
}
