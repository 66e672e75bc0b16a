import { readFile } from 'node:fs/promises';
import { LRUMap } from 'mnemonist';
import { CLOUD_EXTENSION, decodeCloud, type Cloud } from '../../geometry/cloud';
import type { Store } from '../../storage/store';
import type { OperationContext } from '../operation';

/** About 10 MB each. By path, so that an imported run's cloud cannot stand in for another run's of that digest. */
const recent = new LRUMap<string, Cloud>(8);

export const readCloud = async (store: Store, digest: string) =>
  decodeCloud(await readFile(store.blobPath(digest, CLOUD_EXTENSION)));

/** The points that a record names. Callers share them, and must not change them. */
export async function loadCloud(digest: string, context: OperationContext) {
  const rebuilt = async () => (await import('./rebuild')).rebuildCloud(digest, context);
  const blob = context.store.blobPath(digest, CLOUD_EXTENSION);
  const cloud = recent.get(blob) ?? (await readCloud(context.store, digest).catch(rebuilt));
  recent.set(blob, cloud);
  return cloud;
}
