import type { Frame } from '../../../frame';
import { Store } from '../../../storage/store';
import type { Report } from '../../api';
import { decode } from '../images';
import { chooseDevice, type DeviceChoice } from '../onnx/devices';
import { openSession } from '../onnx/sessions';
import type { WeightSource } from '../weights';
import { encode, readEncoding, writeEncoding } from './encoding';
import { IMAGE } from './network';
import { bestBoxes, scorePatches } from './scoring';
import { embedPhrase } from './text';

export interface Owlv2Job extends WeightSource {
  storeRoot: string;
  frames: Frame[];
  queries: { object: string; phrase: string }[];
  threshold: number;
  device: DeviceChoice;
}

/** Reports each frame's boxes as a partial result, and resolves to the names that were too long to search for. */
export async function runOwlv2(job: Owlv2Job, report: Report) {
  const device = await chooseDevice(job.device);
  const queries = new Map<string, Float32Array>();
  const tooLong: string[] = [];
  for (const { object, phrase } of job.queries) {
    const embedding = await embedPhrase(job, phrase, report);
    if (embedding) queries.set(object, embedding);
    else tooLong.push(object);
  }
  if (queries.size === 0) return { tooLong };

  const store = new Store(job.storeRoot);
  async function encodingOf({ digest }: Frame) {
    const file = store.cachePath('owlv2', [job.checkpoint.files, IMAGE.version, device, digest]);
    const kept = readEncoding(file);
    if (kept) return kept;
    const encoding = await encode(await openSession(job, IMAGE, device, report), await decode(store.blobPath(digest)));
    writeEncoding(file, encoding);
    return encoding;
  }

  const objects = [...queries.keys()];
  for (const [image, frame] of job.frames.entries()) {
    const encoding = await encodingOf(frame);
    const finds = (await scorePatches(encoding, [...queries.values()])).flatMap((scores, query) =>
      bestBoxes(scores, encoding.boxes, frame, job.threshold).map((find) => ({ object: objects[query], ...find })),
    );
    report({ message: 'Detecting', partial: { image, device, finds } });
  }
  return { tooLong };
}
