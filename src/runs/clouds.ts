import { CLOUD_EXTENSION } from '../geometry/cloud';
import type { History } from '../graph/history';
import { optionsOf, sceneOf, type RunHooks } from './execute';
import { restoreFrames } from './frames';
import { drawingOf } from './geometry';
import type { Host } from './host';
import { inputError } from '../errors';

/** The path of the blob of a figure's cloud. A missing one is first rebuilt from the media, which can take minutes. */
export async function restoreCloud(host: Host, file: string, history: History, cloud: string, hooks: RunHooks = {}) {
  const drawing = drawingOf(history, cloud);
  if (!drawing) throw inputError('No step of this run has those 3D points.', 'Open the run again.');
  const scene = sceneOf(host, file, history, optionsOf(drawing.branch), hooks);
  if (!scene.store.hasBlob(cloud, CLOUD_EXTENSION)) {
    await restoreFrames(scene.media.paths(), history.header.sampling, scene);
    const { rebuildCloud } = await import('../operations/reconstruction/rebuild');
    await rebuildCloud(cloud, scene);
  }
  return scene.store.blobPath(cloud, CLOUD_EXTENSION);
}
