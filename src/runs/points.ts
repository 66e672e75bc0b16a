import { readFile } from 'node:fs/promises';
import { failure } from '../errors';
import { CLOUD_EXTENSION, decodeCloud } from '../geometry/cloud';
import { drawnPoints } from '../geometry/drawn-points';
import type { OpenRun } from './editing';
import { storeFor, type Host } from './host';

/** The points of one of a run's clouds, to be drawn. */
export async function pointsOf(host: Host, { file, history }: OpenRun, cloud: string) {
  const path = storeFor(host, file, history.header).blobPath(cloud, CLOUD_EXTENSION);
  try {
    return drawnPoints(decodeCloud(await readFile(path)));
  } catch {
    throw failure('The points of this scene are missing or damaged.', "Copy the run's blobs here to see them.");
  }
}
