// What the reference frame rests on: found among the solver's results, or else acquired by steps of our own.
import type * as z from 'zod';
import { Space } from '../../geometry/space';
import type { Node } from '../../graph/graph';
import { plainName } from '../../operations/detection/coco';
import { objectDetection } from '../../operations/detection/operation';
import { DetectionRecord } from '../../operations/detection/record';
import { ObjectPoints, objectPoints } from '../../operations/gca/object-points';
import { ObjectPose, objectPose } from '../../operations/gca/object-pose';
import { camerasOf, ReconstructionRecord } from '../../operations/reconstruction/record';
import type { Call } from '../../operations/steps';
import { errorIn } from '../../operations/toolbox';
import type { Done, Work } from './work';

type Geometry = Done & { record: ReconstructionRecord };

/** The reconstruction of that coordinate frame with the most cameras. */
export async function findGeometry(work: Work, coordinateFrame: string): Promise<Geometry | undefined> {
  const reconstructions = (await work.perceived()).flatMap((done) => {
    const record = ReconstructionRecord.safeParse(done.result.value).data;
    return record?.coordinate_frame === coordinateFrame ? { ...done, record } : [];
  });
  return reconstructions.sort((a, b) => camerasOf(b.record).length - camerasOf(a.record).length)[0];
}

interface Wanted {
  /** Begins the id of each step that it takes. */
  id: string;
  object: string;
  needsPose: boolean;
  geometry: Geometry;
}

/** The record of an object's points or pose, or the one that says why there is none. */
export async function findAnchor(work: Work, constraint: Node, { id, object, needsPose, geometry }: Wanted) {
  const latest = async (fits: (record: unknown) => boolean) =>
    (await work.perceived()).findLast(({ result }) => fits(result.value));
  const isIt = (found: { object: string } | undefined) => plainName(found?.object ?? '') === plainName(object);
  const hasBox = (record: unknown) => DetectionRecord.safeParse(record).data?.detections.some(isIt) === true;
  const isIts = (schema: z.ZodType<{ object: string }>) => (record: unknown) =>
    isIt(schema.safeParse(record).data) &&
    Space.safeParse(record).data?.coordinate_frame === geometry.record.coordinate_frame;
  // Such a step is a part of the constraint, so reading it draws an edge from that.
  const take = (name: string, operation: string, args: Call['arguments']) =>
    work.start({ ...constraint, value: { id: `${id}.${name}`, operation, arguments: args } });
  const to = ({ step }: Done) => ({ ref: step.value.id });

  let points = await latest(isIts(ObjectPoints));
  if (!points) {
    const boxes = (await latest(hasBox)) ?? (await take('boxes', objectDetection.name, { objects: [object] }));
    points = await take('points', objectPoints.name, {
      object,
      detection_step: to(boxes),
      geometry_step: to(geometry),
    });
  }
  if (!needsPose || errorIn(points.result.value) !== undefined) return points.result;
  return ((await latest(isIts(ObjectPose))) ?? (await take('pose', objectPose.name, { points_step: to(points) })))
    .result;
}
