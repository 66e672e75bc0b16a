// The files that frames are sampled from, and what identifies them.
import { createHash } from 'node:crypto';
import { constants } from 'node:fs';
import { access, open, readdir, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { codeOf, inputError, messageOf } from '../errors';
import type { Store } from './store';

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

/** The input of a worker's media job. */
export const mediaJob = ({ files, folder }: Media, store: Store) => ({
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

const { compare } = new Intl.Collator('en', { numeric: true });

/** In natural order. */
export const imagesIn = async (folder: string) =>
  (await readdir(folder, { withFileTypes: true }))
    .filter((entry) => !entry.isDirectory() && IMAGE_NAME.test(entry.name))
    .map(({ name }) => join(folder, name))
    .sort(compare);

/** Where captures and data sets keep their pictures, beside depth maps, poses or a preview. */
export const PICTURE_FOLDERS = ['images', 'color'];

export async function imagesOf(folder: string) {
  const nested = PICTURE_FOLDERS.map((name) => imagesIn(join(folder, name)).catch(() => []));
  const lists = await Promise.all([imagesIn(folder), ...nested]);
  return lists.reduce((most, list) => (list.length > most.length ? list : most));
}

const PROBES = 64;
const PROBE_BYTES = 64 * 1024;

/** Hashes every file's size, and 64 stretches from each of 64 files: all of a small video, 4 MB of a huge one. */
export async function fingerprintOf(files: MediaFile[]) {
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

/** The media at these paths, if it is still what has this fingerprint. */
export async function unchangedMedia(paths: string[], fingerprint: string) {
  const media = await findMedia(paths, '').catch(() => undefined);
  return media && (await fingerprintOf(media.files)) === fingerprint ? media : undefined;
}
