import { median } from 'simple-statistics';
import * as z from 'zod';
import { boundsAlong, boxBetween, perAxis, uprightBox } from '../../geometry/boxes';
import { findFloor } from '../../geometry/floor';
import { objectPoints, pointsInRectangle } from '../../geometry/object-points';
import type { Rectangle, View } from '../../geometry/patch';
import { WORLD_AXES } from '../../geometry/vectors';
import { groupBy, unique } from '../../lists';
import { count } from '../../text';
import { DetectionRecord, notDetected, notSearched, USER } from '../detection/record';
import { camerasOf, ReconstructionRecord } from '../reconstruction/record';
import { byReference, refuse, spatial, upIn, type Surroundings } from './define';
import { MOST_SOLIDS } from './places';
import { boxShape, Location, Missing, Unplaced } from './solids';

export const DetectionStep = byReference(DetectionRecord).describe('The record of object_detection.');
export const GeometryStep = byReference(ReconstructionRecord).describe('The record of reconstruct_geometry.');

export const cloudIn = async ({ cloud }: Surroundings) =>
  (await cloud()) ?? refuse('`geometry_step` must refer to a step, as {"ref": "s1"} does.');

/** Detectors stop this share of the frame short of its edge, even where the object goes on. */
const EDGE = 0.01;

const isCut = ([x0, y0, x1, y1]: Rectangle, { width, height }: View) =>
  Math.min(x0 / width, y0 / height, 1 - x1 / width, 1 - y1 / height) <= EDGE;

const [NO_CAMERA, NO_POINTS] = ['the frame has no camera pose', 'the box holds no points'];

export async function locate(
  { detections, first_frames, unsearched }: DetectionRecord,
  geometry: ReconstructionRecord,
  surroundings: Surroundings,
) {
  if (detections.length > MOST_SOLIDS) refuse(`There are over ${MOST_SOLIDS} boxes. Raise box_threshold.`);
  const cloud = await cloudIn(surroundings);
  const up = upIn(surroundings.space);
  const floor = up && cloud.dense ? findFloor(cloud, up) : undefined;
  const cameras = camerasOf(geometry);

  function boxIn(view: View, box: Rectangle) {
    const { isPaper } = surroundings;
    const points = isPaper ? pointsInRectangle(view, box) : objectPoints(view, box, { dense: cloud.dense, up, floor });
    if (points.length === 0) return undefined;
    // The floor took the object's feet with it.
    if (up && !isPaper) return uprightBox(points, up, floor && { level: floor.level, gap: 3 * floor.thickness });
    const bounds = boxBetween(WORLD_AXES, boundsAlong(WORLD_AXES, points));
    return isPaper ? { ...bounds, center: perAxis((axis) => median(points.map((point) => point[axis]))) } : bounds;
  }

  const locations: Location[] = [];
  const failures: { object: string; frame_id: number; reason: string }[] = [];
  for (const { object, frame_id, box, score, detector } of detections) {
    const camera = cameras.find(({ frame }) => frame === frame_id);
    const size = surroundings.frames.find(({ id }) => id === frame_id);
    const points = cloud.frames.find(({ frame }) => frame === frame_id);
    const view = camera && size && points && { ...camera, width: size.width, height: size.height, points };
    const solid = view && boxIn(view, box);
    const by_user = detector === USER || undefined;
    if (solid) locations.push({ object, frame_id, ...solid, score, by_user, partial: isCut(box, view) });
    else failures.push({ object, frame_id, reason: camera ? NO_POINTS : NO_CAMERA });
  }

  const unplaced = unique(failures.map(({ object, reason }) => ({ object, reason }))).map(({ object, reason }) => {
    const alike = failures.filter((one) => one.object === object && one.reason === reason);
    return { object, frame_ids: unique(alike.map(({ frame_id }) => frame_id)), reason };
  });
  const whyMissing = (object: string) => {
    const reasons = unplaced.filter((one) => one.object === object).map(({ reason }) => reason);
    const notSought = unsearched.find((one) => one.object === object);
    if (reasons.length > 0) return `No box of the ${object} could be placed in 3D: ${reasons.join(', or ')}.`;
    return notSought ? notSearched(notSought) : notDetected(object);
  };
  const missing = unique([...Object.keys(first_frames), ...[...unsearched, ...failures].map(({ object }) => object)])
    .filter((name) => !locations.some(({ object }) => object === name))
    .map((object) => ({ object, reason: whyMissing(object) }));
  return { locations, unplaced, missing };
}

export const localizeObjects = spatial({
  name: 'localize_objects',
  description:
    'Places each detected box in 3D. An object that is seen in several frames has a location for each, ' +
    'so their number is no count. Later operations take this record and find objects in it by name.',
  args: {
    detection_step: DetectionStep,
    geometry_step: GeometryStep,
  },
  fields: {
    locations: z.array(Location).describe("`partial`: the frame's edge cut it."),
    unplaced: z.array(Unplaced).meta({ unlisted: true }),
    missing: z.array(Missing).describe('Names with no location, and why.'),
  },
  paper: { locations: z.array(Location.omit({ yaw: true, score: true, partial: true, by_user: true })) },
  measure: ({ detection_step, geometry_step }, surroundings) => locate(detection_step, geometry_step, surroundings),
  summarize: ({ locations, missing }) =>
    [
      ...[...groupBy(locations, ({ object }) => object)].map(
        ([name, all]) => `${name}: ${count(all.length, 'sighting')}`,
      ),
      ...missing.map(({ object }) => `${object} not placed`),
    ].join(', '),
  shapes: (record) => record.locations.map((location) => boxShape(location, record)),
  about: ({ locations }) => ({
    objects: unique(locations.map(({ object }) => object)),
    frames: unique(locations.map(({ frame_id }) => frame_id)),
  }),
});
