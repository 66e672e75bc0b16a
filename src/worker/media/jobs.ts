import pLimit from 'p-limit';
import { inputError } from '../../errors';
import type { Frame, Sampling } from '../../frame';
import type { Marking } from '../../marking';
import { Store } from '../../storage/store';
import type { Progress, Report } from '../api';
import { sample as sampleSource, type Picture, type Source } from './sample';
import { isStillImage } from './signature';

/** Absolute paths of regular files: one video or image, several images, or the images of `folder`. */
interface Media {
  files: string[];
  folder: string | undefined;
  storeRoot: string;
}

type Sampled = Omit<Sampling, 'fingerprint'>;

/** One video already keeps every core busy. More at once would only multiply memory. */
const inTurn = pLimit(1);
const underWay = new Map<string, { job: Promise<Sampled>; reports: Report[]; told: Progress[] }>();

/** Samples frames into the store's blobs. Questions that ask for the same frames at once share the work. */
export function sample(input: Media & { count: number }, report: Report) {
  const key = JSON.stringify(input);
  const shared = underWay.get(key);
  const { reports = [], told = [] } = shared ?? {};
  // One that joins late still needs the first frames.
  told.forEach((progress) => report(progress));
  reports.push(report);
  const tellAll: Report = (progress) => {
    told.push(progress);
    reports.forEach((tell) => tell(progress));
  };
  const job = shared?.job ?? inTurn(sampleNow, input, tellAll).finally(() => underWay.delete(key));
  underWay.set(key, { job, reports, told });
  return job;
}

/** Rebuilds blobs under the digests that `frames` record. */
export function restore(input: Media & { frames: Frame[] }, report: Report) {
  return inTurn(async () => {
    const store = new Store(input.storeRoot);
    const source = await open(input, report);
    const digests = new Map(input.frames.map(({ sourceIndex, digest }) => [sourceIndex, digest]));
    const indexes = [...digests.keys()].sort((a, b) => a - b);
    let done = 0;
    await source.read(indexes, (index, { jpeg }) => {
      store.putBlob(jpeg, digests.get(index));
      report({ message: 'Rebuilding frames', done: ++done, total: indexes.length });
    });
  });
}

export async function shrink({ jpeg, longSide }: { jpeg: Uint8Array; longSide: number }): Promise<Uint8Array> {
  return (await import('./images')).shrinkJpeg(jpeg, longSide);
}

export async function mark(input: { jpeg: Uint8Array; marking: Marking; longSide: number }): Promise<Uint8Array> {
  return (await import('./images')).markJpeg(input.jpeg, input.marking, input.longSide);
}

/** An image in any format as a frame's JPEG, or undefined if it cannot be read. */
export async function convert({ bytes }: { bytes: Uint8Array }) {
  return (await import('./images')).decodeImage(bytes).catch(() => undefined);
}

/** Loading the libraries shows that they work on this machine. */
export async function versions() {
  const [{ getFFmpegInfo }, { default: sharp }] = await Promise.all([import('node-av/lib'), import('sharp')]);
  return `FFmpeg ${getFFmpegInfo().version}, libvips ${sharp.versions.vips}`;
}

async function sampleNow(input: Media & { count: number }, report: Report): Promise<Sampled> {
  const store = new Store(input.storeRoot);
  const source = await open(input, report);
  const found: Omit<Frame, 'id'>[] = [];
  const keep = (sourceIndex: number, { jpeg, time, width, height }: Picture) => {
    const frame = { sourceIndex, time, width, height, digest: store.putBlob(jpeg) };
    found.push(frame);
    return frame;
  };
  await sampleSource(source, input.count, keep, report);
  if (found.length === 0) {
    const name = input.folder ?? input.files.join(', ');
    throw inputError(`No frame of ${name} could be decoded.`, 'Check that it is complete and opens in another program.');
  }
  const frames = found.sort((a, b) => a.sourceIndex - b.sourceIndex).map((frame, i) => ({ id: i + 1, ...frame }));
  return { frames, warnings: [...source.warnings].sort() };
}

/** Loads only the native library that these files need. */
async function open({ files, folder }: Media, report: Report): Promise<Source> {
  const [only] = folder === undefined && files.length === 1 ? files : [];
  if (only !== undefined && !(await isStillImage(only))) return (await import('./video')).openVideo(only, report);
  return (await import('./images')).openImages(files, folder !== undefined);
}
