import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  buildRecord,
  DetectionArgs,
  DetectionRecord,
  framesToRead,
  normalizeRecord,
  summarizeRecord,
} from '../../../src/operations/detection/record';

const FRAMES = [1, 2, 3, 4, 5, 6];
const box = (object, frame_id, score = 0.9) => ({ frame_id, object, box: [1, 2, 30, 40], score, detector: 'detr' });
const STOOL = { object: 'stool', reason: 'Unknown to DETR.' };

test('a name is found, not found, or unsearched, and the last two never look alike', () => {
  const record = buildRecord(['sink', 'oven', 'stool'], FRAMES, [box('sink', 5), box('sink', 3)], [STOOL]);
  expect(record.first_frames).toStrictEqual({ sink: 3, oven: null });
  expect(record.earliest_detection_frame).toBe(3);
  expect(summarizeRecord(record)).toBe('sink from frame 3, oven not detected, stool not searched');
});

test('boxes and scores are rounded', () => {
  const [detection] = buildRecord(['a'], [1], [{ ...box('a', 1, 0.876), box: [0.4, 1.6, 9.5, 20.49] }]).detections;
  expect(detection).toMatchObject({ box: [0, 2, 10, 20], score: 0.88 });
});

test('the record does not depend on the order in which boxes arrive', () => {
  const detection = fc
    .tuple(fc.constantFrom('b', 'a'), fc.constantFrom(1, 2), fc.constantFrom(0.8, 0.9), fc.nat(3))
    .map(([object, frame, score, x]) => ({ ...box(object, frame, score), box: [x, 0, 9, 9] }));
  fc.assert(
    fc.property(fc.array(detection), (detections) => {
      const text = (list) => JSON.stringify(buildRecord(['b', 'a'], FRAMES, list));
      expect(text(detections.toReversed())).toBe(text(detections));
    }),
    { seed: 1 },
  );
});

test('deleting, moving and adding boxes carries through to the first frames', () => {
  const record = buildRecord(['sink', 'oven', 'stool'], [2, 3, 4], [box('sink', 2), box('oven', 3)], [STOOL]);
  const detections = [box('oven', 4), box('lamp', 6), box('stool', 3)];
  const edited = normalizeRecord({ ...record, detections });
  expect(edited.first_frames).toStrictEqual({ sink: null, oven: 4, lamp: 6 });
  expect(edited).toMatchObject({ earliest_detection_frame: 3, frame_ids: [2, 3, 4, 6], detections });
  expect(normalizeRecord({ ...record, detections: [] }).earliest_detection_frame).toBeNull();
});

test('a reader gets the frames with boxes and all before a first box, or every frame if a name has none', () => {
  const boxes = [box('sink', 1), box('oven', 3), box('sink', 5)];
  expect(framesToRead(buildRecord(['sink', 'oven'], FRAMES, boxes))).toEqual([1, 2, 3, 5]);
  expect(framesToRead(buildRecord(['sink', 'oven', 'bed'], FRAMES, boxes))).toEqual(FRAMES);
  expect(framesToRead(buildRecord(['sink', 'oven', 'stool'], FRAMES, boxes, [STOOL]))).toEqual(FRAMES);
});

test('names that objects inherit are names like any other', () => {
  const record = buildRecord(['constructor', 'toString'], FRAMES, [box('toString', 2)]);
  expect(Object.entries(DetectionRecord.parse(record).first_frames)).toEqual([
    ['constructor', null],
    ['toString', 2],
  ]);
});

test('an inside-out box is refused', () => {
  const record = buildRecord(['a'], [1], [{ ...box('a', 1), box: [9, 0, 1, 5] }]);
  expect(DetectionRecord.safeParse(record).error.issues[0].message).toContain('x0 <= x1');
});

test.each([{ objects: [] }, { objects: [' '] }, { objects: ['a'], box_threshold: 2 }, { objects: ['a'], frames: [1] }])(
  'refuses the arguments %j',
  (args) => expect(DetectionArgs.safeParse(args).success).toBe(false),
);
