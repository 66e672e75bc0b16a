import { readFile } from 'node:fs/promises';
import { CLOUD_EXTENSION, decodeCloud, type Cloud } from '../../geometry/cloud';
import type { Store } from '../../storage/store';
import type { OperationContext } from '../operation';

/** About 10 MB each. */
const KEPT = 8;
/** The last used comes last. */
const recent = new Map<string, Cloud>();

export const readCloud = async (store: Store, digest: string) =>
  decodeCloud(await readFile(store.blobPath(digest, CLOUD_EXTENSION)));

/** The points that a record names. Callers share them, and must not change them. */
export async function loadCloud(digest: string, context: OperationContext) {
  const rebuilt = async () => (await import('./rebuild')).rebuildCloud(digest, context);
  const read = recent.get(digest) ?? (await readCloud(context.store, digest).catch(rebuilt));
  // Steps that run together each read the blob, and then all take the first copy.
  const cloud = recent.get(digest) ?? read;
  recent.delete(digest);
  recent.set(digest, cloud);
  for (const old of [...recent.keys()].slice(0, -KEPT)) recent.delete(old);
  return cloud;
}
