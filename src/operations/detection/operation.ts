import type { Frame } from '../../frame';
import {
  framesIn,
  type Operation,
  type OperationContext,
  type OperationResult,
  type OperationSettings,
} from '../operation';
import { inTurn } from '../turns';
import { DETR, OWLV2 } from './checkpoints';
import type { Detector, Find, Search } from './detector';
import { detr } from './detr';
import { owlv2 } from './owlv2';
import {
  buildRecord,
  creditBoxes,
  DetectionArgs,
  DetectionRecord,
  framesToRead,
  normalizeRecord,
  rounded,
  summarizeRecord,
  type Detection,
  type Unsearched,
} from './record';

/** Shares the names out among the detectors that the settings allow. */
function assign(objects: string[], detectors: Detector[], settings: OperationSettings) {
  const allowed = detectors.filter(({ name }) => settings.detector === 'auto' || settings.detector === name);
  const shares = new Map(allowed.map((detector) => [detector, [] as string[]]));
  const unsearched: Unsearched[] = [];
  for (const object of new Set(objects)) {
    const refusals = allowed.map((detector) => detector.refusal?.(object));
    const taker = allowed[refusals.indexOf(undefined)];
    if (taker) shares.get(taker)?.push(object);
    else unsearched.push({ object, reason: refusals.at(-1) ?? `The ${settings.detector} detector is not available.` });
  }
  return { shares: [...shares].filter(([, names]) => names.length > 0), unsearched };
}

function toDetection({ object, score, box: [x0, y0, x1, y1] }: Find, frame: Frame, detector: string) {
  const inside = (fraction: number, size: number) => Math.min(Math.max(fraction, 0), 1) * size;
  const { id, width, height } = frame;
  const box: Detection['box'] = [inside(x0, width), inside(y0, height), inside(x1, width), inside(y1, height)];
  return rounded({ frame_id: id, object, box, score, detector });
}

/**
 * Steps that run together take turns, so that the second finds the first one's frames in the cache. A turn is one
 * batch, and each batch is twice the last: every step's first boxes come early, and the turns stay few.
 */
async function searchInTurns(detector: Detector, search: Search, context: OperationContext) {
  const { frames } = search;
  for (let start = 0, size = detector.firstBatch ?? Infinity; ; start += size, size *= 2) {
    const batch = { ...search, frames: frames.slice(start, start + size) };
    const shortfall = await inTurn(context.worker, context.signal, () => detector.search(batch, context));
    if (shortfall.setback !== undefined || start + size >= frames.length) return shortfall;
  }
}

async function detect(args: DetectionArgs, detectors: Detector[], context: OperationContext) {
  const frames = framesIn(context, args.frame_ids);
  const { shares, unsearched } = assign(args.objects, detectors, context.settings);
  const detections: Detection[] = [];
  const devices: Record<string, string> = {};
  const setbacks: string[] = [];
  let done = 0;

  for (const [detector, objects] of shares) {
    const found: Detection[] = [];
    let ranOn: string | undefined;
    const onFrame: Search['onFrame'] = (frame, finds, device) => {
      const partial = finds.map((find) => toDetection(find, frame, detector.name));
      found.push(...partial);
      ranOn = device;
      const total = frames.length * shares.length;
      context.report({ message: `Looking for ${objects.join(', ')}`, done: ++done, total, partial });
    };
    const threshold = args.box_threshold ?? detector.defaultThreshold;
    const { setback, refused = [] } = await searchInTurns(detector, { objects, frames, threshold, onFrame }, context);
    if (setback) {
      // Boxes from the cached frames alone would put a first appearance too late.
      unsearched.push(...objects.map((object) => ({ object, reason: setback })));
      setbacks.push(setback);
    } else {
      found.forEach((detection) => detections.push(detection));
      unsearched.push(...refused);
      if (ranOn) devices[detector.name] = ranOn;
    }
  }

  const frameIds = frames.map(({ id }) => id);
  const result: OperationResult<DetectionRecord> = {
    record: { ...buildRecord(args.objects, frameIds, detections, unsearched), devices },
  };
  return setbacks.length > 0 ? { ...result, setback: setbacks.join(' ') } : result;
}

/** `detectors` are in order of preference: `auto` gives each name to the first that takes it. */
export const detectionWith = (detectors: Detector[]): Operation<DetectionArgs, DetectionRecord> => ({
  name: 'object_detection',
  description:
    'Finds boxes of the named objects in each frame, and the first frame in which each was found. ' +
    'A miss does not show that an object is absent, and a box may be wrongly named, above all at the edge of a frame. ' +
    'Boxes have no identity across frames, so their number is not a count of objects, and they give no 3D position.',
  args: DetectionArgs,
  record: DetectionRecord,
  version({ objects, box_threshold }, { settings }) {
    const { shares } = assign(objects, detectors, settings);
    return shares.map(([detector, names]) => ({
      detector: detector.name,
      version: detector.version(settings),
      objects: names,
      threshold: box_threshold ?? detector.defaultThreshold,
    }));
  },
  run: (args, context) => detect(args, detectors, context),
  framesToRead,
  summarize: summarizeRecord,
  credit: creditBoxes,
  normalize: normalizeRecord,
});

export const objectDetection = detectionWith([detr(DETR), owlv2(OWLV2)]);
