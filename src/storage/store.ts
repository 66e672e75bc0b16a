import { statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type * as z from 'zod';
import { digestOf, digestOfBytes } from '../graph/digest';
import { writeWhole } from './files';

/** A `.retac` folder: blobs by digest, and a disposable cache by key. */
export class Store {
  constructor(readonly root: string) {}

  get blobFolder() {
    return join(this.root, 'blobs');
  }

  blobPath(digest: string, extension = 'jpg') {
    return join(this.blobFolder, `${digest}.${extension}`);
  }

  /** A power cut leaves files that were never flushed empty. */
  hasBlob(digest: string, extension?: string) {
    try {
      return statSync(this.blobPath(digest, extension)).size > 0;
    } catch {
      return false;
    }
  }

  /** `digest` is given only to rebuild a blob that a run recorded, since encoders differ between machines. */
  putBlob(bytes: Uint8Array, digest = digestOfBytes(bytes), extension?: string) {
    if (!this.hasBlob(digest, extension)) write(this.blobPath(digest, extension), bytes);
    return digest;
  }

  get cacheFolder() {
    return join(this.root, 'cache');
  }

  /** Each file in it holds the path of a run or an evaluation that uses these blobs from elsewhere. */
  get borrowerFolder() {
    return join(this.root, 'borrowers');
  }

  /** So that its blobs are not collected as garbage. */
  noteBorrower(path: string) {
    write(join(this.borrowerFolder, digestOfBytes(resolve(path))), resolve(path));
  }

  cachePath(kind: string, key: unknown) {
    return join(this.cacheFolder, kind, digestOf(key));
  }

  /** A missing or damaged entry is a miss. */
  async cached<T>(kind: string, key: unknown, schema: z.ZodType<T>): Promise<T | undefined> {
    try {
      return schema.parse(JSON.parse(await readFile(this.cachePath(kind, key), 'utf8')));
    } catch {
      return undefined;
    }
  }

  cache(kind: string, key: unknown, value: unknown) {
    writeCached(this.cachePath(kind, key), JSON.stringify(value));
  }
}

/** Beside an imported run, and read for no other: nothing that came with it can stand in for another run's blob. */
export const ownStoreOf = (run: string) => new Store(`${run}.files`);

/** A file that says whose that store is, so that a later run of the same name does not inherit it. */
export const ownerMark = (run: string, { created }: { created: string }) =>
  join(ownStoreOf(run).root, `run-${digestOf(created).slice(0, 16)}`);

/** What a store holds can be rebuilt, so it is not worth a flush each. */
const write = (file: string, data: Uint8Array | string) => writeWhole(file, data, { flush: false });

export function writeCached(file: string, data: Uint8Array | string) {
  try {
    write(file, data);
  } catch {
    // The cache is disposable: a full disk must not lose the result.
  }
}
