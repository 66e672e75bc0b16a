// What runs need of a scene's geometry, outside any operation.
import type { History } from '../graph/history';
import { geometryFilesOf } from './frames';
import { mediaOf, storeFor, type Host, type LoadedRun } from './host';

/** The option for today's depth and pose files. If they have gone, the run keeps the steps that it did with them. */
export async function todaysGeometryFiles(host: Host, { file, history: { header } }: LoadedRun, recorded?: string) {
  const { frames, geometryFiles: first } = header.sampling;
  const today = (await geometryFilesOf(() => mediaOf(file, header), frames, storeFor(host, file, header))) ?? recorded;
  return today === first ? undefined : today;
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
