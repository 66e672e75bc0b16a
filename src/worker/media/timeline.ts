import { AV_CODEC_ID_VP8, AV_NOPTS_VALUE, AV_PKT_FLAG_CORRUPT, AV_PKT_FLAG_DISCARD } from 'node-av/constants';
import type { Report } from '../api';
import type { Demuxer } from './demuxer';

/** One packet of the video stream, without its data. */
export interface Entry {
  /** Position in decoding order. */
  order: number;
  pts: number;
  /** Offset in the file. */
  position: number;
}

export interface Timeline {
  /** In the order shown. */
  shown: Entry[];
  keys: Entry[];
  /** False if timestamps are missing or start again, so that only decoding tells the order. */
  ordered: boolean;
  damaged: boolean;
}

const REPORT_EVERY = 5000;
/** A header's length may be that of the sound, which can run a little longer. */
const SLACK_SECONDS = 2;
const VP8_SHOW_FRAME = 0x10;

/** Reads every packet, since headers miscount trimmed and cut-off files and browsers write no count at all. */
export function scan(demuxer: Demuxer, report: Report): Timeline {
  const { packet, stream } = demuxer;
  const isVp8 = stream.codecpar.codecId === AV_CODEC_ID_VP8;
  const timeline: Timeline = { shown: [], keys: [], ordered: true, damaged: false };
  let [lastKey, end] = [-Infinity, 0];
  for (let order = 0; demuxer.next(); order++) {
    const { pts, flags, isKeyframe } = packet;
    const entry = { order, pts: Number(pts), position: Number(packet.pos) };
    if (isKeyframe) timeline.keys.push(entry);
    if (flags & AV_PKT_FLAG_CORRUPT) timeline.damaged = true;
    if (order % REPORT_EVERY === REPORT_EVERY - 1) report({ message: `Counting frames: ${order + 1}` });

    const hidden = flags & AV_PKT_FLAG_DISCARD || (isVp8 && !((packet.data?.[0] ?? 0) & VP8_SHOW_FRAME));
    if (hidden) continue;
    timeline.shown.push(entry);
    if (pts === AV_NOPTS_VALUE || (isKeyframe && entry.pts <= lastKey)) timeline.ordered = false;
    if (isKeyframe) lastKey = entry.pts;
    end = Math.max(end, entry.pts + Number(packet.duration));
  }
  if (timeline.ordered && end * demuxer.tick < demuxer.claimedSeconds - SLACK_SECONDS) timeline.damaged = true;
  timeline.shown.sort((a, b) => a.pts - b.pts);
  return timeline;
}

/** Packets to decode in one go. Without `key`, from the start of the file. */
export interface Group {
  key: Entry | undefined;
  /** The index among the shown frames of each wanted packet, by its decoding order. */
  wanted: Map<number, number>;
}

/** Groups frames by the keyframe that they need, or by the one `lead` keyframes before it. */
export function groupsOf({ shown, keys }: Timeline, indexes: number[], lead: number): Group[] {
  const groups = new Map<Entry | undefined, Group>();
  for (const index of indexes) {
    const entry = shown[index];
    if (!entry) continue;
    // In an open group, frames stored after a keyframe but shown before it need the keyframe before that.
    const key = keys[keys.findLastIndex(({ order, pts }) => order <= entry.order && pts <= entry.pts) - lead];
    const group = groups.get(key) ?? { key, wanted: new Map<number, number>() };
    group.wanted.set(entry.order, index);
    groups.set(key, group);
  }
  return [...groups.values()];
}
