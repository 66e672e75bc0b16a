// What every source of geometry gives.
import { resolve } from 'node:path';
import type { FramePoints } from '../../geometry/cloud';
import type { Extrinsics, Intrinsics } from '../../geometry/space';
import { groupBy } from '../../lists';
import { listed } from '../../text';
import type { OperationContext } from '../operation';

/** A placed frame. */
export interface View extends FramePoints {
  extrinsics: Extrinsics;
  intrinsics: Intrinsics;
}

/** A scene in the source's own world and unit. */
export interface Survey {
  /** In the order of the frames. With none, the notes say why. */
  views: View[];
  dense: boolean;
  metresPerUnit: number | null;
  notes: string[];
  /** Why the cameras may be wrong. Whatever is measured in this scene inherits it. */
  doubt?: string | undefined;
}

/** The surroundings kept a source from its work. The message has a remedy and no path, since it enters a record. */
export class Unavailable extends Error {}

/** The source is not to be had at all, so `auto` goes on to the next. Files that are there but broken do not count. */
export class Absent extends Unavailable {}

export interface Source {
  /** For the record. Its first word begins the name of the coordinate frame. */
  name: string;
  /** What decides its result, besides the frames, and the work itself. Either may throw `Unavailable`. */
  prepare(context: OperationContext): Promise<{ version: unknown; survey: () => Promise<Survey> }>;
}

/** "frame 3", or "frames 3 to 7 and 9". The ids ascend. */
function namedFrames(ids: readonly number[]) {
  const firsts = ids.filter((id, i) => ids[i - 1] !== id - 1);
  const lasts = ids.filter((id, i) => ids[i + 1] !== id + 1);
  const runs = firsts.map((first, i) => (first === lasts[i] ? `${first}` : `${first} to ${lasts[i] ?? ''}`));
  return `${ids.length === 1 ? 'frame' : 'frames'} ${listed(runs)}`;
}

/** What is wrong with one frame. */
export interface Fault {
  frame: number;
  fault: string;
}

/** One note for each kind of fault. */
export const notesOn = (faults: readonly Fault[]) =>
  [...groupBy(faults, ({ fault }) => fault)].map(
    ([fault, all]) => `${fault}: ${namedFrames(all.map(({ frame }) => frame))}.`,
  );

/** The frames, for the worker. */
export const storedFrames = ({ frames, store }: OperationContext) =>
  frames.map((frame) => ({ ...frame, file: resolve(store.blobPath(frame.digest)) }));
