// A cloud whose blob is missing or damaged, made again from the media.
import { rm } from 'node:fs/promises';
import { codeOf, failure } from '../../errors';
import { cameraCenter, fromCamera } from '../../geometry/cameras';
import { CLOUD_EXTENSION } from '../../geometry/cloud';
import { fitRobustly, IDENTITY } from '../../geometry/similarity';
import type { Extrinsics } from '../../geometry/space';
import { distance, mean } from '../../geometry/vectors';
import type { Figure } from '../../graph/figures';
import { cannotRead } from '../../storage/files';
import type { OperationContext } from '../operation';
import { inTurn } from '../turns';
import { readCloud } from './load-cloud';
import { reconstruct } from './reconstruct';
import type { ReconstructionRecord } from './record';
import { sourcesFor } from './sources';
import { BARE, carryCloud, storeCloud } from './world';

/** How far the new cameras may be from the recorded ones, as a share of their distance from their middle. */
const TOLERANCE = 0.05;

/** COLMAP never gives quite the same twice, nor does a network on another machine. Undefined if the two disagree. */
function ontoRecorded(fresh: ReconstructionRecord, { shapes }: Figure) {
  const pairs = shapes.flatMap((shape) => {
    const camera = shape.kind === 'camera' && fresh.camera_extrinsics[fresh.frame_ids.indexOf(shape.frame)];
    return camera ? { from: camera, to: shape.extrinsics } : [];
  });
  const [fromReach = 0, toReach = 0] = (['from', 'to'] as const).map((side) => {
    const centers = pairs.map((pair) => cameraCenter(pair[side]));
    return Math.max(...centers.map((center) => distance(center, mean(centers))));
  });
  if (!(fromReach > 0 && toReach > 0)) return undefined;
  // A point before each camera and one beside it hold the turn, where the path is a straight line.
  const marks = (camera: Extrinsics, reach: number) => [
    cameraCenter(camera),
    fromCamera(camera, [0, 0, reach]),
    fromCamera(camera, [reach, 0, 0]),
  ];
  const { fit, error } = fitRobustly(
    pairs.flatMap(({ from, to }) => {
      const targets = marks(to, toReach);
      return marks(from, fromReach).map((mark, i) => ({ from: mark, to: targets[i] ?? mark, weight: 1 }));
    }),
  );
  return error < TOLERANCE * toReach ? fit : undefined;
}

async function rebuild(digest: string, context: OperationContext) {
  const { store, settings } = context;
  const refuse = (reason: string) =>
    failure(
      `The scene's 3D points are missing from ${store.blobFolder}, and cannot be rebuilt: ${reason}`,
      "Copy the run's blobs there, or retake the step that reconstructs the scene.",
    );
  const recorded = context.figureOf?.(digest);
  if (!recorded) throw refuse('no step of this run made them.');
  const name = recorded.coordinate_frame;
  const [source] = sourcesFor(name.split('-')[0]);
  if (!source) throw refuse('a tool of yours made them.');

  await rm(store.blobPath(digest, CLOUD_EXTENSION), { force: true });
  const preset = name.endsWith(BARE) ? 'paper' : 'full';
  const asRecorded = { ...settings, preset, geometryFiles: undefined } as const;
  const { record } = await reconstruct([source], { ...context, settings: asRecorded });
  if ('error' in record) throw refuse(record.error);
  const isSame = record.coordinate_frame === name;
  if (!isSame && source.name === 'files') throw refuse('the depth or pose files have changed.');
  const move = isSame ? IDENTITY : ontoRecorded(record, recorded);
  if (!move) throw refuse('a new reconstruction does not agree with the recorded cameras.');
  const cloud = carryCloud(move, await readCloud(store, record.cloud));
  storeCloud(store, cloud, digest);
  return cloud;
}

/** Steps that miss it together take turns, and the second finds it there. */
export function rebuildCloud(digest: string, context: OperationContext) {
  const blob = context.store.blobPath(digest, CLOUD_EXTENSION);
  return inTurn(blob, context.signal, () =>
    readCloud(context.store, digest).catch((error: unknown) => {
      // A blob that merely cannot be opened now may be whole.
      if (![undefined, 'ENOENT'].includes(codeOf(error))) throw cannotRead(blob, error);
      return rebuild(digest, context);
    }),
  );
}
