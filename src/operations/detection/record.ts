import * as z from 'zod';
import { FrameId } from '../../frame';

export const DetectionArgs = z.strictObject({
  objects: z
    .array(z.string().trim().min(1).max(100))
    .min(1)
    .max(100)
    .describe('What to look for: one short English noun phrase for each kind of object, such as "chair".'),
  frame_ids: z.array(FrameId).min(1).optional().describe('The frames to search. Default: all of them.'),
  box_threshold: z
    .number()
    .min(0)
    .max(1)
    .optional()
    .describe('The lowest score to keep. Lower finds more, and more that is wrong. Default: what suits the detector.'),
});
export type DetectionArgs = z.infer<typeof DetectionArgs>;

export const Box = z
  .tuple([z.number(), z.number(), z.number(), z.number()])
  .refine(([x0, y0, x1, y1]) => x0 <= x1 && y0 <= y1, 'A box is [x0, y0, x1, y1], with x0 <= x1 and y0 <= y1.');
export type Box = z.infer<typeof Box>;

export const Detection = z.object({
  frame_id: FrameId,
  object: z.string().min(1).describe('The name as it was asked for.'),
  box: Box.describe('[x0, y0, x1, y1] in pixels, from the top left corner.'),
  score: z.number().min(0).max(1).describe('Not comparable between detectors.'),
  detector: z.string(),
});
export type Detection = z.infer<typeof Detection>;

export const Unsearched = z.object({ object: z.string(), reason: z.string() });
export type Unsearched = z.infer<typeof Unsearched>;

export const DetectionRecord = z.object({
  frame_ids: z.array(FrameId).describe('The frames that were searched.'),
  detections: z.array(Detection),
  earliest_detection_frame: FrameId.nullable().describe('The first frame with a box of any of the objects.'),
  first_frames: z
    .record(z.string(), FrameId.nullable())
    .describe('For each object that was searched for, the first frame with a box of it; null if there is none.'),
  unsearched: z.array(Unsearched).describe('Names that could not be searched for. Nothing is known about them.'),
  devices: z.record(z.string(), z.string()).optional().describe('Where each detector ran.'),
});
export type DetectionRecord = z.infer<typeof DetectionRecord>;

/** A box with this score needs no second sighting. */
export const SURE = 0.9;

const MISSED = 'was not detected, which does not show that it is absent.';
export const notDetected = (object: string) => `The ${object} ${MISSED}`;
export const isMiss = (reason: string) => reason.endsWith(MISSED);
export const notSearched = ({ object, reason }: Unsearched) => `The ${object} was not searched for. ${reason}`;

const ascending = (ids: Iterable<number>) => [...new Set(ids)].sort((a, b) => a - b);

/** For each object, the first frame that has a box of it. */
function firstFrames(detections: Detection[]) {
  const first = new Map<string, number>();
  for (const { object, frame_id } of detections) first.set(object, Math.min(frame_id, first.get(object) ?? Infinity));
  return first;
}

/** Whole pixels and two decimals: records go into prompts, where more digits only cost tokens. */
export const rounded = ({ box: [x0, y0, x1, y1], ...detection }: Detection): Detection => ({
  frame_id: detection.frame_id,
  object: detection.object,
  box: [Math.round(x0), Math.round(y0), Math.round(x1), Math.round(y1)],
  score: Math.round(detection.score * 100) / 100,
  detector: detection.detector,
});

/** Recomputes what follows from `detections`, and leaves their order alone, since edits address them by index. */
export function normalizeRecord(record: DetectionRecord): DetectionRecord {
  const first = firstFrames(record.detections);
  const objects = new Set([...Object.keys(record.first_frames), ...first.keys()]);
  // A box that a user drew for an unsearched name does not show that the earlier frames are empty.
  for (const { object } of record.unsearched) objects.delete(object);
  return {
    ...record,
    frame_ids: ascending([...record.frame_ids, ...record.detections.map(({ frame_id }) => frame_id)]),
    earliest_detection_frame: first.size > 0 ? Math.min(...first.values()) : null,
    first_frames: Object.fromEntries([...objects].map((object) => [object, first.get(object) ?? null])),
  };
}

/** The `detector` of a box that was drawn or moved by hand. */
export const USER = 'user';

export function creditBoxes(record: DetectionRecord, paths: readonly string[]): DetectionRecord {
  const isMoved = (index: number) => paths.some((path) => `${path}.`.startsWith(`detections.${index}.box.`));
  return {
    ...record,
    detections: record.detections.map((one, index) => (isMoved(index) ? { ...one, detector: USER } : one)),
  };
}

/** The same record whatever order the detections came in: by frame, then as asked, then best first. */
export function buildRecord(
  objects: string[],
  frameIds: number[],
  detections: Detection[],
  unsearched: Unsearched[] = [],
): DetectionRecord {
  const asAsked = (a: { object: string }, b: { object: string }) =>
    objects.indexOf(a.object) - objects.indexOf(b.object);
  const byPlace = ({ box: a }: Detection, { box: b }: Detection) =>
    a[0] - b[0] || a[1] - b[1] || a[2] - b[2] || a[3] - b[3];
  return normalizeRecord({
    frame_ids: frameIds,
    detections: detections
      .map(rounded)
      .sort((a, b) => a.frame_id - b.frame_id || asAsked(a, b) || b.score - a.score || byPlace(a, b)),
    earliest_detection_frame: null,
    first_frames: Object.fromEntries(objects.map((object) => [object, null])),
    unsearched: unsearched.toSorted(asAsked),
  });
}

/** Frames with a box, and those before each first box. An object without one could have been missed in any frame. */
export function framesToRead({ frame_ids, detections, first_frames, unsearched }: DetectionRecord) {
  const firsts = Object.values(first_frames).map((frame) => frame ?? Infinity);
  const until = unsearched.length > 0 ? Infinity : Math.max(...firsts);
  return ascending([...frame_ids.filter((id) => id <= until), ...detections.map(({ frame_id }) => frame_id)]);
}

export function summarizeRecord({ first_frames, unsearched }: DetectionRecord) {
  return [
    ...Object.entries(first_frames).map(([object, frame]) =>
      frame === null ? `${object} not detected` : `${object} from frame ${frame}`,
    ),
    ...unsearched.map(({ object }) => `${object} not searched`),
  ].join(', ');
}
