// What runs need of a scene's geometry, outside any operation.
import type { Frame } from '../frame';
import type { History } from '../graph/history';
import type { Store } from '../storage/store';
import type { OpenRun } from './editing';
import { mediaOf, storeFor, type Host } from './host';

/** A digest of the depth and pose files that lie with the media now, if any do. */
export async function todaysGeometryFiles(media: () => string[], frames: readonly Frame[], store: Store) {
  const { findGeometryFiles } = await import('../operations/reconstruction/files/source');
  return (await findGeometryFiles(media, frames, store))?.digest;
}

/** As they are now. If they have gone, the run keeps what it `recorded`, and so the steps that it has done. */
export async function rerunGeometryFiles(host: Host, { file, history: { header } }: OpenRun, recorded?: string) {
  const media = () => mediaOf(file, header);
  return (await todaysGeometryFiles(media, header.sampling.frames, storeFor(host, file, header))) ?? recorded;
}

/** The figure that has the most cameras among the points of this cloud, and a branch that drew it. */
export function drawingOf(history: History, cloud: string) {
  const drawings = [...history.branches.values()].flatMap((branch) =>
    [...branch.visits.values()].flatMap(({ figure }) => {
      const cameras = figure?.shapes.filter(({ kind }) => kind === 'camera').length ?? 0;
      return figure?.cloud === cloud ? { branch, figure, cameras } : [];
    }),
  );
  return drawings.sort((a, b) => b.cameras - a.cameras)[0];
}
