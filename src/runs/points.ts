import { failure } from '../errors';
import { drawnPoints } from '../geometry/drawn-points';
import { readCloud } from '../operations/reconstruction/load-cloud';
import { restoreCloud } from './clouds';
import { storeFor, type Host, type LoadedRun } from './host';

/** The points of one of a run's clouds, to be drawn. With `rebuild`, a missing cloud is made again from the media. */
export async function pointsOf(
  host: Host,
  { file, history }: LoadedRun,
  cloud: string,
  { rebuild, signal }: { rebuild: boolean; signal?: AbortSignal | undefined },
) {
  if (rebuild) await restoreCloud(host, file, history, cloud, { signal });
  const stored = await readCloud(storeFor(host, file, history.header), cloud).catch(() => {
    throw rebuild
      ? failure("The scene's 3D points are damaged.", `Delete ${cloud}.cloud from .retac/blobs, and they are rebuilt.`)
      : failure("The scene's 3D points are missing.", 'Trust this workspace to rebuild them from the media.');
  });
  return drawnPoints(stored);
}
