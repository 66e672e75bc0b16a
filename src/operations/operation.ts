import type * as z from 'zod';
import type { Frame } from '../frame';
import type { Space } from '../geometry/space';
import type { Description } from '../graph/entries';
import type { Figure } from '../graph/figures';
import type { AnyRole, RoleInputs } from '../models/role';
import type { Store } from '../storage/store';
import type { Report } from '../worker/api';
import type { Worker } from '../worker/client';

/** The run's options that operations depend on. */
export interface OperationSettings {
  detector: 'auto' | 'detr' | 'owlv2' | 'model';
  /** Where the detectors run. The default, `auto`, is CUDA where it is set up, and otherwise the processor. */
  device?: 'auto' | 'cpu' | 'cuda' | 'webgpu' | 'dml' | 'coreml' | undefined;
  /** DETR's arithmetic on the processor; the default is `int8`. Other devices always use `fp32`. */
  precision?: 'int8' | 'fp32' | undefined;
  /** Where cameras and depth come from. The default, `auto`, is the first of these that is to be had. */
  geometry?: 'auto' | 'files' | 'network' | 'colmap' | undefined;
  /** A digest of the depth and pose files as the run last saw them, so that an edit replays without them. */
  geometryFiles?: string | undefined;
  /** `paper` does without scale, gravity, background removal and the operations that the paper lacks. */
  preset?: 'full' | 'paper' | undefined;
}

/** What decides an operation's result, besides its arguments. */
export interface Scene {
  frames: Frame[];
  /** The files or the folder that the frames came from. They may have moved since. */
  media: { paths: () => string[]; fingerprint: string };
  settings: OperationSettings;
}

/** The frames that a `frame_ids` argument names: all of them, if it is left out. */
export const framesIn = ({ frames }: Scene, ids: readonly number[] | undefined) =>
  frames.filter(({ id }) => ids?.includes(id) ?? true);

export interface OperationContext extends Scene {
  store: Store;
  worker: Worker;
  /** A folder of weights that the user named instead of the shared cache. */
  modelFolder?: string | undefined;
  signal?: AbortSignal | undefined;
  report: Report;
  /** That of the records which the arguments refer to. Numbers that were typed in have none. */
  space?: Space | undefined;
  /** The run's cameras among the points of this cloud, by which a missing one is rebuilt. */
  figureOf?: (cloud: string) => Figure | undefined;
}

export interface OperationResult<Rec> {
  /** An error says why the operation could not do its work. */
  record: Rec | { error: string };
  /**
   * Set, to a cause and its remedy, when the surroundings kept the record from being whole (a failed download).
   * The run goes on with it, and the next replay tries again.
   */
  setback?: string;
}

export interface Consultation {
  role: AnyRole;
  inputs: RoleInputs;
  faults(reply: unknown): string[];
  summarize(reply: unknown): string;
}

export interface Operation<Args = unknown, Rec = unknown> {
  name: string;
  /** For the planner, the checks and the docs: what it gives, and what that does not show. */
  description: string;
  args: z.ZodType<Args>;
  /** The catalogue leaves out a field whose metadata has `unlisted`. */
  record: z.ZodType<Rec>;
  /** Code version, weights and settings: whatever else can change the record. It enters the key. */
  version(args: Args, scene: Scene): unknown;
  /** It only computes, and in milliseconds, so it is run on edits that are still pending. */
  instant?: boolean;
  /** Set by an operation that needs a language model. The call is a node of its own, and `run` is given its reply. */
  consult?(args: Args, scene: Scene): Consultation;
  run(args: Args, context: OperationContext, reply?: unknown): Promise<OperationResult<Rec>>;
  /** The frames that a reader of this record must see. */
  framesToRead(record: Rec): number[];
  /** The record in a few words. */
  summarize(record: Rec): string;
  /** What it shows in 3D and on the frames. */
  draw?(record: Rec): Pick<Description, 'figure' | 'marks' | 'frames' | 'objects'>;
  /** Notes in the record that the user set these paths, for later operations that trust a user over a tool. */
  credit?(record: Rec, paths: readonly string[]): Rec;
  /** Brings fields that follow from others back in line after a user's edit. */
  normalize?(record: Rec): Rec;
}
