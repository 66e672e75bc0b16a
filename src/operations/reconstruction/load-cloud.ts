import { readFile } from 'node:fs/promises';
import { CLOUD_EXTENSION, decodeCloud } from '../../geometry/cloud';
import type { OperationContext } from '../operation';

export async function loadCloud(digest: string, { store }: OperationContext) {
  return decodeCloud(await readFile(store.blobPath(digest, CLOUD_EXTENSION)));
}
