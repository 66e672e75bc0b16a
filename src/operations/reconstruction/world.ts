// From a source's survey to the record and the cloud that every source shares.
import { median } from 'simple-statistics';
import { cameraCenter, toCamera } from '../../geometry/cameras';
import { CLOUD_EXTENSION, encodeCloud, type Cloud } from '../../geometry/cloud';
import { estimateGravity } from '../../geometry/gravity';
import { carryCamera, carryPoints, IDENTITY, intoCamera, type Similarity } from '../../geometry/similarity';
import type { Extrinsics, Intrinsics, Vec3 } from '../../geometry/space';
import { distance, pointAt } from '../../geometry/vectors';
import { digestOf } from '../../graph/digest';
import type { Store } from '../../storage/store';
import type { OperationContext } from '../operation';
import { readCloud } from './load-cloud';
import type { ReconstructionRecord } from './record';
import type { Survey, View } from './source';

/** Adding 0 turns -0 into 0, as JSON would. */
const rounded = <Row extends number[]>(row: Row, digits: number) =>
  row.map((value) => Number(value.toFixed(digits)) + 0) as Row;
const roundedRows = <Rows extends Extrinsics | Intrinsics>(rows: Rows, digits: number) =>
  rows.map((row) => rounded(row, digits)) as Rows;

export const carryCloud = (by: Similarity, { dense, frames }: Cloud): Cloud => ({
  dense,
  frames: frames.map((frame) => ({ ...frame, positions: carryPoints(by, frame.positions) })),
});

export const storeCloud = (store: Store, cloud: Cloud, digest?: string) =>
  store.putBlob(encodeCloud(cloud), digest, CLOUD_EXTENSION);

/** How far what the cameras see is from them, as a rule. */
function usualDepth(views: readonly Pick<View, 'extrinsics' | 'positions'>[]) {
  const depths = views.flatMap(({ extrinsics, positions }) => {
    const count = positions.length / 3;
    const some = Math.min(count, 101);
    return Array.from(
      { length: some },
      (_, i) => toCamera(extrinsics, pointAt(positions, Math.floor((i * count) / some)))[2],
    );
  });
  return depths.length > 0 ? Math.abs(median(depths)) : undefined;
}

/** As a share of the usual depth. */
const STILL = 0.02;

function doubts(views: readonly View[], gravity: Vec3 | null, isMetric: boolean) {
  const centers = views.map(({ extrinsics }) => cameraCenter(extrinsics));
  const reach = Math.max(...centers.map((center) => distance(center, [0, 0, 0])));
  const isStill = views.length > 1 && reach <= STILL * (usualDepth(views) ?? 0);
  return [
    ...(isStill ? ['The camera never moves, so each thing is seen from one side only.'] : []),
    ...(isMetric ? [] : ['The scale is unknown: lengths can only be compared with each other.']),
    ...(gravity ? [] : ['Gravity is unknown: neither the cameras nor the surfaces show which way is down.']),
  ];
}

/**
 * Makes the first placed camera the origin, and the unit the metre, or else the usual depth. Stores the cloud.
 * `version` is all that the source was given.
 */
export function settle(survey: Survey, source: string, version: unknown, { frames, store }: OperationContext) {
  const [first] = survey.views;
  if (!first) return { error: `No frame could be placed. ${survey.notes.join(' ')}` };
  const { metresPerUnit, dense, doubt } = survey;
  const world = intoCamera(first.extrinsics, metresPerUnit ?? 1 / (usualDepth(survey.views) || 1));
  const views = survey.views.map((view) => ({
    ...view,
    extrinsics: roundedRows(carryCamera(world, view.extrinsics), 5),
    intrinsics: roundedRows(view.intrinsics, 2),
    positions: carryPoints(world, view.positions),
  }));
  const cameras = views.map(({ extrinsics }) => extrinsics);
  const gravity = estimateGravity(cameras, views);
  const byFrame = new Map(views.map((view) => [view.frame, view]));
  return {
    source,
    coordinate_frame: `${source.split(' ')[0] ?? ''}-${digestOf([version, cameras]).slice(0, 8)}`,
    units: metresPerUnit === null ? 'unscaled' : 'meters',
    gravity: gravity && rounded(gravity, 5),
    cloud: storeCloud(store, { dense, frames: views }),
    ...(doubt !== undefined && { camera_doubt: doubt }),
    metric_scale: metresPerUnit && Number(metresPerUnit.toPrecision(5)),
    frame_ids: frames.map(({ id }) => id),
    camera_extrinsics: frames.map(({ id }) => byFrame.get(id)?.extrinsics ?? null),
    camera_intrinsics: frames.map(({ id }) => byFrame.get(id)?.intrinsics ?? null),
    notes: survey.notes.concat(doubt ?? [], doubts(views, gravity, metresPerUnit !== null)),
  } satisfies ReconstructionRecord;
}

/** Ends the name of a coordinate frame whose scale was withheld. */
export const BARE = '-bare';

/** As the paper's tools would give it. The lengths change too, or a model could take them for the metres that they are. */
export async function withoutScaleOrGravity(record: ReconstructionRecord, store: Store): Promise<ReconstructionRecord> {
  const cloud = await readCloud(store, record.cloud);
  const views = cloud.frames.flatMap(({ frame, positions }) => {
    const extrinsics = record.camera_extrinsics[record.frame_ids.indexOf(frame)];
    return extrinsics ? { extrinsics, positions } : [];
  });
  const world = { ...IDENTITY, scale: 1 / (usualDepth(views) || 1) };
  return {
    ...record,
    coordinate_frame: record.coordinate_frame + BARE,
    units: 'unscaled',
    gravity: null,
    cloud: storeCloud(store, carryCloud(world, cloud)),
    metric_scale: null,
    camera_extrinsics: record.camera_extrinsics.map((camera) => camera && roundedRows(carryCamera(world, camera), 5)),
  };
}
