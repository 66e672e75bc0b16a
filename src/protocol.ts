// Every message between the extension host and the run editor's webview. The webview imports only the types.
import * as z from 'zod';
import { Finding, Target } from './annotation/label';
import type { QueueView } from './annotation/queue';
import type { Annotation } from './annotation/view';
import { Digest } from './frame';
import type { DrawnPoints } from './geometry/drawn-points';
import type { JsonSchema } from './json-schema';
import type { PromptRequest } from './models/model';
import type { Detection } from './operations/detection/record';
import type { Comparison } from './runs/compare';
import type { CallDetail, NodeDetail } from './runs/detail';
import type { Preview } from './runs/preview';
import type { Rehearsal } from './runs/rehearse';
import type { RunView } from './runs/view';
import type { Progress } from './worker/api';

/** What any request rejects with. The message names the cause, then the remedy. */
export interface Failure {
  message: string;
}

/** The refs of the selected node, and of the node that a debugger has stopped at. */
export interface Marks {
  node?: string | undefined;
  cursor?: string | undefined;
}

/** A detection, and the ref of the record that holds it. */
export interface FrameBox extends Detection {
  record: string;
  /** Among the record's detections. */
  index: number;
}

/** A frame's picture is at `${folder}/${digest}.jpg`, or in an exported page at `embedded[digest]`. */
export type Pictures =
  | { state: 'ready'; folder: string }
  | { state: 'ready'; embedded: Record<string, string> }
  | { state: 'loading' }
  | ({ state: 'missing' } & Failure);

export interface Snapshot {
  file: string;
  /** Tells it from a run that takes its file's place. */
  run: string;
  view: RunView;
  /** The refs of the nodes that have a model's call behind them. */
  asked: string[];
  boxes: FrameBox[];
  pictures: Pictures;
  /** The stages that the agent verifies, in order. */
  checkedStages: string[];
  /** The built-in rules answer every role, so prompts change nothing. */
  byRules: boolean;
  trusted: boolean;
  /** This window is writing the run, and so can cancel it. */
  working: boolean;
  /** The frames are still being sampled. The boxes belong to no record. */
  prelude?: { progress: Progress; boxes: FrameBox[] };
  /** The page is an exported file, with no editor around it. */
  exported?: boolean;
  annotation?: Annotation;
  /** The page is going through an evaluation's failures. `upcoming` has the digests of the next one's frames. */
  queue?: QueueView & { upcoming: string[] };
}

export interface Inspection extends NodeDetail {
  /** `prompt` is the request, where that was a language model's. */
  calls: (CallDetail & { prompt: PromptRequest | undefined })[];
  /** Of the fields that can be edited, if any can. */
  schema: JsonSchema | undefined;
}

export interface NodeProgress {
  node: string | undefined;
  message: string;
  fraction: number | undefined;
  /** Found since the last report. */
  boxes: FrameBox[];
}

const Draft = z.object({
  edits: z.array(z.object({ node: z.string(), path: z.string(), value: z.unknown() })),
  release: z.array(z.string()),
});
/** Changes to a branch that have not been recomputed yet. */
export type Draft = z.infer<typeof Draft>;

/** A run's pending edits, by branch. */
export const KeptDrafts = z.object({ run: z.string(), drafts: z.record(z.string(), Draft) });
export type KeptDrafts = z.infer<typeof KeptDrafts>;

const Rival = z.object({ file: z.string(), branch: z.string() });
/** What the shown branch is compared with. */
export type Rival = z.infer<typeof Rival>;

const Command = z.enum([
  'retac.rerun',
  'retac.rerunWithModel',
  'retac.retake',
  'retac.retakeWithModel',
  'retac.tryTimes',
  'retac.editPrompt',
  'retac.editCode',
  'retac.diffPrompts',
  'retac.chooseModel',
  'retac.stepThrough',
  'retac.compare',
  'retac.blame',
  'retac.labelReport',
  'retac.editTaxonomy',
  'workbench.trust.manage',
]);
export type Command = z.infer<typeof Command>;

/** Any page's request to save a file that it made. `name` is what the dialog suggests. */
export const SaveRequest = z.object({ name: z.string(), text: z.string() });
export type SaveRequest = z.infer<typeof SaveRequest>;

const branch = z.string();
const node = z.string();

/** `file` is the run that the user saw, since a queue may have moved on. */
const LabelRequest = z.object({ file: z.string(), branch, target: Target, finding: Finding });
export type LabelRequest = z.infer<typeof LabelRequest>;

/** What the webview may ask of the host. */
export const REQUESTS = {
  /** The page has loaded; this is where it was before a reload. */
  ready: z.object({ branch: branch.optional(), node: node.optional() }),
  /** So that closing the tab loses none. */
  keepDrafts: KeptDrafts,
  keptDrafts: z.object({}),
  select: z.object({ node: node.optional() }),
  showBranch: z.object({ branch }),
  inspect: z.object({ branch, node }),
  preview: Draft.extend({ branch }),
  rehearse: Draft.extend({ branch }),
  /** Settles when the new branch has ended. With an empty draft, an unfinished branch resumes. */
  recompute: Draft.extend({ branch }),
  cancel: z.object({}),
  compare: z.object({ branch, rival: Rival }),
  restorePictures: z.object({}),
  picture: z.object({ digest: Digest }),
  points: z.object({ cloud: Digest }),
  save: SaveRequest,
  label: LabelRequest,
  withdrawLabel: z.object({ id: z.string() }),
  /** In a queue: labels the failure, in place of the annotator's earlier answer, and shows the next. */
  conclude: LabelRequest,
  steer: z.object({ action: z.enum(['next', 'previous', 'undo', 'report']) }),
  openAsText: z.object({}),
  command: z.object({ command: Command, branch: branch.optional(), node: node.optional() }),
};

interface Replies {
  keptDrafts: KeptDrafts | undefined;
  inspect: Inspection;
  preview: Preview;
  rehearse: Rehearsal;
  compare: Comparison;
  /** As a data address. */
  picture: string;
  points: DrawnPoints;
}

/** A function for each of a page's requests. */
export type Served<Requests, Replies> = {
  [Name in keyof Requests]: (
    request: z.infer<Requests[Name]>,
  ) => Name extends keyof Replies ? Promise<Replies[Name]> : unknown;
};

export type HostSide = Served<typeof REQUESTS, Replies>;

/** What the host tells the webview. Only `caughtUp` has a reply. */
export interface WebviewSide {
  /** Settles once the page has drawn all that it was told before. */
  caughtUp(): Promise<void>;
  show(snapshot: Snapshot, marks: Marks): void;
  /** The file cannot be shown. */
  fail(failure: Failure): void;
  follow(marks: Marks): void;
  progress(progress: NodeProgress): void;
  compareWith(rival: Rival): void;
  showSpace(): void;
}
