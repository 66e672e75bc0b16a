// `--detector model`: the language model draws the boxes, in a node of its own.
import * as z from 'zod';
import { ShownFrames, type Role } from '../models/role';
import { count } from '../text';
import { objectDetection } from './detection/operation';
import { buildRecord, type Box, type DetectionArgs, type DetectionRecord } from './detection/record';
import template from './detector.md';
import { framesIn, type Operation } from './operation';

const THRESHOLD = 0.5;
const Thousandths = z.number().min(0).max(1000);

const Inputs = z.object({ frames: ShownFrames, objects: z.array(z.string()).describe('The names to look for') });
const Boxes = z.object({
  detections: z.array(
    z.object({
      frame_id: z.int(),
      object: z.string(),
      box: z.array(Thousandths).length(4),
      score: z.number().min(0).max(1),
    }),
  ),
});

export const detectorRole: Role<z.infer<typeof Inputs>, z.infer<typeof Boxes>> = {
  name: 'detector',
  template,
  inputs: Inputs,
  reply: Boxes,
};

export const modelDetection: Operation<DetectionArgs, DetectionRecord> = {
  ...objectDetection,
  version: () => ({ detector: 'model', version: 1, threshold: THRESHOLD }),
  consult({ objects, frame_ids }, scene) {
    const frames = framesIn(scene, frame_ids).map(({ id, time }) => ({ id, time }));
    const inputs = { frames, objects };
    return {
      role: detectorRole,
      inputs,
      faults: (reply) =>
        Boxes.parse(reply).detections.flatMap(({ frame_id, object }) => [
          ...(frames.some(({ id }) => id === frame_id) ? [] : [`frame ${frame_id} was not shown`]),
          ...(objects.includes(object) ? [] : [`"${object}" is not one of the names`]),
        ]),
      summarize: (reply) => count(Boxes.parse(reply).detections.length, 'box', 'boxes'),
    };
  },
  run({ objects, frame_ids, box_threshold = THRESHOLD }, context, reply) {
    const frames = framesIn(context, frame_ids);
    const sure = Boxes.parse(reply).detections.filter(({ score }) => score >= box_threshold);
    const detections = frames.flatMap(({ id, width, height }) =>
      sure
        .filter(({ frame_id }) => frame_id === id)
        .map(({ box: [a = 0, b = 0, c = 0, d = 0], ...found }) => {
          const [x, y] = [width / 1000, height / 1000];
          const box: Box = [Math.min(a, c) * x, Math.min(b, d) * y, Math.max(a, c) * x, Math.max(b, d) * y];
          return { ...found, box, detector: 'model' };
        }),
    );
    return Promise.resolve({
      record: buildRecord(
        objects,
        frames.map(({ id }) => id),
        detections,
      ),
    });
  },
};
