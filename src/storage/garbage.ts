// Frees the blobs and cache entries that no run names.
import { createReadStream, existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { inputError } from '../errors';
import { sum } from '../lists';
import { cannotRead, cannotWrite, isAbandonedDraft } from './files';
import { runFilesAt } from './run-search';
import type { Store } from './store';

const DIGEST = /[0-9a-f]{64}/g;
/** Larger cache entries are pictures and encodings, which name nothing. */
const MOST_JSON_BYTES = 2 ** 20;

const entriesUnder = (folder: string) =>
  existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];

const draftsUnder = (folder: string) =>
  entriesUnder(folder)
    .map(({ parentPath, name }) => join(parentPath, name))
    .filter(isAbandonedDraft)
    .map((file) => ({ file, size: statSync(file).size }));

function filesUnder(folder: string) {
  return entriesUnder(folder).flatMap((entry) => {
    const file = join(entry.parentPath, entry.name);
    // A name that is more than a digest and an extension is a draft that some process is still writing.
    const size =
      entry.isFile() && /^[0-9a-f]{64}(\.[a-z]+)?$/.test(entry.name) && statSync(file, { throwIfNoEntry: false })?.size;
    return typeof size === 'number' ? { file, size, digest: entry.name.slice(0, 64) } : [];
  });
}

/** By their spelling, so that a damaged run, or one of a later format, keeps its blobs too. */
async function* digestsIn(file: string) {
  let tail = '';
  try {
    for await (const chunk of createReadStream(file, { encoding: 'latin1', highWaterMark: 2 ** 20 })) {
      const text = tail + String(chunk);
      yield text.match(DIGEST) ?? [];
      tail = text.slice(-63);
    }
  } catch (error) {
    throw cannotRead(file, error);
  }
}

function borrowersOf(store: Store) {
  return filesUnder(store.borrowerFolder).flatMap(({ file: note }) => {
    const path = readFileSync(note, 'utf8');
    return existsSync(path) ? path : [];
  });
}

/** `places` are the folders and files in which to look for runs, besides those that the store knows of. */
export async function findGarbage(store: Store, places: readonly string[]) {
  if (!existsSync(store.root))
    throw inputError(`There is no ${basename(store.root)} in ${dirname(store.root)}.`, 'Go to the folder that has it.');
  const blobs = filesUnder(store.blobFolder);
  const unneeded = new Set(blobs.map(({ digest }) => digest));
  const runs = new Set(
    [...places, ...borrowersOf(store)].flatMap((place) => [...runFilesAt(place)].map(({ file }) => file)),
  );
  for (const run of runs) for await (const digests of digestsIn(run)) for (const one of digests) unneeded.delete(one);

  // A sampling or a reconstruction is kept with the blobs that it names, since it is slow to make again.
  const needed = new Set(blobs.map(({ digest }) => digest).filter((digest) => !unneeded.has(digest)));
  const namesNeeded = ({ file, size }: { file: string; size: number }) =>
    size <= MOST_JSON_BYTES &&
    readFileSync(file, 'latin1')
      .match(DIGEST)
      ?.some((digest) => needed.has(digest));
  const garbage = [
    ...blobs.filter(({ digest }) => unneeded.has(digest)),
    ...filesUnder(store.cacheFolder).filter((entry) => !namesNeeded(entry)),
    ...[store.blobFolder, store.cacheFolder].flatMap(draftsUnder),
  ];
  return {
    runs: runs.size,
    files: garbage.map(({ file }) => file),
    bytes: sum(garbage.map(({ size }) => size)),
    keptBlobs: needed.size,
  };
}

export function removeAll(files: readonly string[]) {
  for (const file of files) {
    try {
      rmSync(file, { force: true });
    } catch (error) {
      throw cannotWrite(file, error);
    }
  }
}
