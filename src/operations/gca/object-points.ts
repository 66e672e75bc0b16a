import * as z from 'zod';
import { FrameId } from '../../frame';
import { Extrinsics, Vec3 } from '../../geometry/space';
import { thinned } from '../../lists';
import { count } from '../../text';
import { plainName } from '../detection/coco';
import { Box } from '../detection/record';
import { refuse, spatial } from '../spatial/define';
import { camerasOf } from '../reconstruction/record';
import { DetectionStep, GeometryStep, locate } from '../spatial/localize';
import { candidatesFor, subjects, Subjects } from '../spatial/places';
import { boxShape, Instance, pointsOf, Solid } from '../spatial/solids';

/** Records go into run files and into code, where a sample serves. */
const MOST_POINTS = 200;

export const ObjectPoints = Instance.pick({
  object: true,
  frame_ids: true,
  center: true,
  extent: true,
  yaw: true,
}).extend({
  points: z.array(Vec3).describe('A sample of its surface. Empty if the reconstruction is sparse.'),
  view: z.object({ frame_id: FrameId, box: Box, camera: Extrinsics }).describe('The frame that shows it best.'),
  doubts: Subjects.doubts,
});

export const objectPoints = spatial({
  name: 'object_points',
  description: "One object's centre, size and points in 3D, without background, from all the frames that show it.",
  args: {
    object: z.string().describe('Its name, as it was detected.'),
    detection_step: DetectionStep,
    geometry_step: GeometryStep,
  },
  fields: ObjectPoints.shape,
  async measure({ object, detection_step, geometry_step }, surroundings) {
    const detections = detection_step.detections.filter((found) => plainName(found.object) === plainName(object));
    const located = await locate({ ...detection_step, detections }, geometry_step, surroundings);
    const locations = located.locations.map((location) => Solid.parse(location));
    const [best, ...others] = await candidatesFor(object, { ...located, locations }, surroundings);
    const { frame_ids, center, extent, yaw, score } = best;
    const [frame_id = 0] = frame_ids;
    const camera = camerasOf(geometry_step).find(({ frame }) => frame === frame_id)?.extrinsics;
    const boxes = detections.filter((found) => found.frame_id === frame_id);
    const { box } = boxes.find((found) => found.score === score) ?? boxes[0] ?? {};
    if (!camera || !box) refuse(`No frame shows the ${object}.`);
    const { doubts } = subjects(best);
    if (others.length > 0)
      doubts.push(`Other boxes of the ${object} lie elsewhere. This is the one that was seen best.`);
    const points = [
      ...thinned(pointsOf(best, surroundings.space, await surroundings.cloud(), MOST_POINTS), MOST_POINTS),
    ];
    return { object, frame_ids, center, extent, yaw, points, view: { frame_id, box, camera }, doubts };
  },
  summarize: ({ object, frame_ids }) => `${object}, from ${count(frame_ids.length, 'frame')}`,
  shapes: (record) => [boxShape(record, record, record.object)],
  about: ({ object, frame_ids }) => ({ objects: [object], frames: frame_ids }),
})(false);
