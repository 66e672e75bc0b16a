import { availableParallelism } from 'node:os';
import { AV_LOG_FATAL, AV_NOPTS_VALUE } from 'node-av/constants';
import { Log, type Frame } from 'node-av/lib';
import type { Report } from '../api';
import { Decoder } from './decoder';
import { Demuxer } from './demuxer';
import { encodeJpeg } from './jpeg';
import type { Source } from './sample';
import { groupsOf, scan, type Timeline } from './timeline';

Log.setLevel(AV_LOG_FATAL);

/** Each thread holds its own frames, so these bound memory on large machines. Node's pool has four threads. */
const MAX_DECODERS = 4;
const MAX_THREADS = 8;
const threads = Math.min(availableParallelism(), MAX_THREADS);

type Visit = (index: number, frame: Frame, decoder: Decoder) => Promise<void> | void;

/** A video's shown frames: the time of each, in seconds from any origin, and a way to decode some of them. */
interface Frames {
  times: number[];
  decode: (indexes: number[], visit: Visit) => Promise<void>;
}

type WithDecoder = (threads: number, use: (decoder: Decoder) => Promise<void>) => Promise<void>;

export async function openVideo(file: string, report: Report): Promise<Source> {
  const warnings = new Set<string>();
  const damage = 'The video is damaged or cut short: some frames may be missing or show errors.';
  const withDecoder: WithDecoder = async (threads, use) => {
    const decoder = new Decoder(new Demuxer(file), threads);
    await use(decoder).finally(() => decoder.close());
    if (decoder.damaged) warnings.add(damage);
  };

  const demuxer = new Demuxer(file);
  const { tick } = demuxer;
  const timeline = scan(demuxer, report);
  demuxer.close();
  if (timeline.damaged) warnings.add(damage);

  const { times, decode } = await (timeline.ordered ? bySeeking(timeline, withDecoder) : inSequence(withDecoder, report));
  const timeOf = (index: number) => Math.round(((times[index] ?? 0) - (times[0] ?? 0)) * tick * 1e6) / 1e6;
  return {
    length: times.length,
    warnings,
    read: (indexes, keep) =>
      decode(indexes, async (index, frame, { demuxer }) => {
        keep(index, { ...(await encodeJpeg(frame, demuxer.stream)), time: timeOf(index) });
      }),
  };
}

async function bySeeking(timeline: Timeline, withDecoder: WithDecoder): Promise<Frames> {
  /** Returns the indexes that gave no frame. */
  async function decodeGroups(indexes: number[], lead: number, visit: Visit) {
    const missing = new Set(indexes);
    const groups = groupsOf(timeline, indexes, lead);
    // Separate groups never wait on each other, as the threads of one decoder do.
    const decoders = Math.min(groups.length, threads, MAX_DECODERS);
    const work = async (decoder: Decoder) => {
      for (let group = groups.shift(); group; group = groups.shift()) {
        for await (const [index, frame] of decoder.group(group)) {
          if (missing.delete(index)) await visit(index, frame, decoder);
        }
      }
    };
    await Promise.all(Array.from({ length: decoders }, () => withDecoder(Math.floor(threads / decoders), work)));
    return [...missing];
  }

  // A recording that starts in mid-stream opens with frames that refer to ones it lacks. No player shows them.
  const early = timeline.shown.findIndex(({ pts }) => pts >= (timeline.keys[0]?.pts ?? -Infinity));
  const undecodable = new Set(await decodeGroups([...Array(Math.max(early, 0)).keys()], 0, () => undefined));
  timeline.shown = timeline.shown.filter((_, index) => !undecodable.has(index));

  return {
    times: timeline.shown.map(({ pts }) => pts),
    async decode(indexes, visit) {
      // A stream that refreshes its picture gradually shows nothing for a while after each of its keyframes.
      await decodeGroups(await decodeGroups(indexes, 0, visit), 1, visit);
    },
  };
}

/** Decodes the whole video once to count its frames, and again to take some. */
async function inSequence(withDecoder: WithDecoder, report: Report): Promise<Frames> {
  const times: number[] = [];
  await withDecoder(threads, async (decoder) => {
    let [stamp, time, duration] = [AV_NOPTS_VALUE, 0n, 0n];
    for await (const frame of decoder.all()) {
      const advances = stamp !== AV_NOPTS_VALUE && frame.bestEffortTimestamp > stamp;
      time += advances ? frame.bestEffortTimestamp - stamp : duration;
      [stamp, duration] = [frame.bestEffortTimestamp, frame.duration];
      if (times.push(Number(time)) % 500 === 0) report({ message: `Counting frames: ${times.length}` });
    }
  });
  return {
    times,
    async decode(indexes, visit) {
      const wanted = new Set(indexes);
      await withDecoder(threads, async (decoder) => {
        let index = 0;
        for await (const frame of decoder.all()) {
          if (wanted.delete(index)) await visit(index, frame, decoder);
          if (wanted.size === 0) break;
          index++;
        }
      });
    },
  };
}
