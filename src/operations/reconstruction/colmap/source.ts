import { copyFile, mkdir, mkdtemp, rm } from 'node:fs/promises';
import { availableParallelism, tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import pLimit from 'p-limit';
import { together } from '../../../graph/graph';
import { mediaJob, unchangedMedia } from '../../../storage/media';
import { Store } from '../../../storage/store';
import type { ModelFiles } from '../../../worker/reconstruction/colmap-model';
import type { OperationContext } from '../../operation';
import { storedFrames, Unavailable, type Source, type Survey } from '../source';
import { modelsIn } from './models';
import { helpOn, runColmap, type Options } from './program';
import { FEATURES, incrementalStarts, LOOSE_MATCHING, STRICT_MATCHING } from './settings';

/** Raise it when the same frames would give another scene. */
const VERSION = 2;

/** Samples are too far apart to match, so COLMAP gets this many frames for each second, within these bounds. */
const RATE = 5;
const [FEWEST, MOST] = [60, 400];
/** From a folder that has more images than were sampled. */
const MOST_STILLS = 160;
/** Up to this many stills are each matched with every other, since they may be in no order. */
const MOST_UNORDERED = 48;

const MOST_MAPPERS = 4;

const PATHS = { database_path: 'features.db', image_path: 'images' };
const SPARE_DATABASE = 'loose.db';
const PLACING = 'COLMAP: placing cameras';

const stemFor = (sourceIndex: number) => String(sourceIndex).padStart(8, '0');

/** Puts the samples, and more of the media's frames between them, into `images`. Gives their number. */
async function gatherImages(folder: string, context: OperationContext) {
  const { frames, media, store, worker } = context;
  const source = await unchangedMedia(media.paths(), media.fingerprint);
  if (!source) throw new Unavailable('COLMAP needs the media, which has moved or changed. Put it back, and rerun.');
  const seconds = frames.at(-1)?.time;
  const wanted =
    typeof seconds === 'number'
      ? Math.min(Math.max(seconds * RATE, FEWEST), MOST)
      : Math.min(source.files.length, MOST_STILLS);
  // With a whole number of steps between two samples, the samples are among the frames.
  const steps = Math.ceil((wanted - 1) / (frames.length - 1));
  const scratch = new Store(folder);
  const job = { ...mediaJob(source, scratch), count: (frames.length - 1) * steps + 1 };
  const more = steps > 1 ? (await worker.call('media.sample', job, context)).frames : [];
  const files = new Map([
    ...more.map(({ sourceIndex, digest }) => [sourceIndex, scratch.blobPath(digest)] as const),
    ...frames.map(({ sourceIndex, digest }) => [sourceIndex, store.blobPath(digest)] as const),
  ]);
  await mkdir(join(folder, 'images'));
  for (const [index, file] of files) await copyFile(file, join(folder, 'images', `${stemFor(index)}.jpg`));
  return files.size;
}

/** The models that a mapper makes from each of these starts. */
async function mapFrom(starts: Options[], mapper: string, folder: string, { signal, report }: OperationContext) {
  let done = 0;
  const map = async (options: Options) => {
    const output = await mkdtemp(join(folder, 'sparse-'));
    await runColmap(mapper, { ...PATHS, output_path: basename(output), ...options }, { folder, signal });
    report({ message: PLACING, done: ++done, total: starts.length });
    return modelsIn(output);
  };
  report({ message: PLACING });
  const limit = pLimit(Math.min(availableParallelism(), MOST_MAPPERS));
  // None may still be writing when the folder is removed.
  return (await together(starts.map((options) => limit(map, options)))).flat();
}

async function surveyIn(folder: string, isGlobal: boolean, context: OperationContext): Promise<Survey> {
  const { frames, worker, signal, report } = context;
  const total = await gatherImages(folder, context);
  const run = (message: string, command: string, options: Options) => {
    report({ message });
    const onOutput = (text: string) => {
      const done = /(?:file|image) \[(\d+)\/\d+\]/.exec(text);
      if (done) report({ message, done: Number(done[1]), total });
    };
    return runColmap(command, { ...PATHS, ...options }, { folder, signal, onOutput });
  };
  const isOneSize = new Set(frames.map(({ width, height }) => `${width} ${height}`)).size === 1;
  const isVideo = frames[0]?.time !== null;
  await run('COLMAP: finding features', 'feature_extractor', { ...FEATURES, single_camera: Number(isOneSize) });
  // COLMAP matches no pair twice in one database.
  await copyFile(join(folder, PATHS.database_path), join(folder, SPARE_DATABASE));

  async function modelsFrom(database_path: string, matching: Options, message: string) {
    const matcher = isVideo || total > MOST_UNORDERED ? 'sequential_matcher' : 'exhaustive_matcher';
    await run(message, matcher, { database_path, ...matching });
    // The global mapper does not search for the focal length as the incremental one does.
    if (isGlobal) await run('COLMAP: finding the focal length', 'view_graph_calibrator', { database_path });
    const starts = (isGlobal ? [{}] : incrementalStarts(total)).map((start) => ({ database_path, ...start }));
    return mapFrom(starts, isGlobal ? 'global_mapper' : 'mapper', folder, context);
  }
  const named = storedFrames(context).map((frame) => ({ frame, stem: stemFor(frame.sourceIndex), picture: undefined }));
  const own = { images: total, isWalk: isVideo };
  const lift = (models: ModelFiles[]) => worker.call('reconstruction.fromColmap', { models, named, own }, context);

  const strict = await modelsFrom(PATHS.database_path, STRICT_MATCHING, 'COLMAP: matching frames');
  const survey = await lift(strict);
  if (survey.views.length === frames.length) return survey;
  return lift([...strict, ...(await modelsFrom(SPARE_DATABASE, LOOSE_MATCHING, 'COLMAP: matching more loosely'))]);
}

/** It takes every core. */
const oneAtATime = pLimit(1);

const refusal = (note: string): Survey => ({ views: [], dense: false, metresPerUnit: null, notes: [note] });

export const colmap: Source = {
  name: 'colmap',
  async prepare(context) {
    const help = await helpOn('help', context.signal);
    const isGlobal = help.includes('global_mapper') && help.includes('view_graph_calibrator');
    return {
      version: { code: VERSION, colmap: /COLMAP (\S+)/.exec(help)?.[1], media: context.media.fingerprint },
      async survey() {
        if (context.frames.length === 1) return refusal('COLMAP cannot tell depth from a single picture.');
        // It would search for minutes, and take whatever moves in the picture for the scene.
        if (await context.worker.call('reconstruction.isStill', storedFrames(context), context))
          return refusal('The camera never moves, and COLMAP tells depth only from different places.');
        return oneAtATime(async () => {
          const folder = await mkdtemp(join(tmpdir(), 'retac-colmap-'));
          return surveyIn(folder, isGlobal, context).finally(() => rm(folder, { recursive: true, force: true }));
        });
      },
    };
  },
};
