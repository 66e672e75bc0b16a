// The lines of a run file. Stored runs must open in every later release: add optional fields, change none.
import * as z from 'zod';
import { Digest, Sampling } from '../frame';
import { Figure, Mark } from './figures';

export const FORMAT_VERSION = 1;

const Count = z.int().nonnegative();
/** `id@round`, unique within a branch. */
const Ref = z.string();

/** What a run of an evaluation is scored against. No agent sees it. */
export const Truth = z.object({
  benchmark: z.string(),
  /** The question's id. */
  question: z.string(),
  task: z.string(),
  answer: z.string().nullable(),
  metric: z.enum(['exact', 'relative']),
});
export type Truth = z.infer<typeof Truth>;

export const Header = z.object({
  format: z.literal('retac-run'),
  version: z.literal(FORMAT_VERSION),
  /** Tells apart runs of one question that began in the same instant. Labels name a run by it. */
  id: z.string().optional(),
  created: z.string(),
  agent: z.string(),
  /** The graph's columns, left to right. */
  stages: z.array(z.string()),
  /** The stages that the agent verifies, in order, so that views can say which were not run. */
  checkedStages: z.array(z.string()).default([]),
  question: z.string(),
  choices: z.array(z.string()),
  /** Relative to the run file, with forward slashes. */
  media: z.array(z.string()),
  sampling: Sampling,
  trial: Count,
  truth: Truth.optional(),
  /** Set if it was made from another tool's trace, and so cannot be recomputed: the trace's id. */
  imported: z.string().optional(),
});
export type Header = z.infer<typeof Header>;

export const Edit = z.object({ node: Ref, key: Digest, path: z.string(), value: z.unknown() });
export type Edit = z.infer<typeof Edit>;

/**
 * Asks a call again; `using` is handed to the effect (another model). `slot` is the call's key without the retake. The
 * branch that adds a retake cannot know that yet, since its other changes may alter the request, and goes by `node`.
 */
export const Retake = z.object({
  node: Ref,
  slot: Digest.optional(),
  count: Count,
  using: z.unknown().optional(),
  /** An injected fault: it stands for the reply, and nothing is called. */
  planted: z.unknown().optional(),
  /** Makes it a retake of every model call but these slots, also of calls that no branch has made yet. */
  except: z.array(Digest).optional(),
});
export type Retake = z.infer<typeof Retake>;

export const BranchEntry = z.object({
  type: z.literal('branch'),
  id: z.string(),
  parent: z.string().nullable(),
  /** What sets it apart from its parent, in a few words. */
  label: z.string(),
  created: z.string(),
  /** Who answered, as users are told: a model's name, "rule-based" or "scripted". */
  madeBy: z.string(),
  options: z.record(z.string(), z.unknown()),
  /** Each role's template, as the digest of a `text` entry. */
  templates: z.record(z.string(), Digest),
  edits: z.array(Edit),
  retakes: z.array(Retake),
  /** Kept, but never the newest branch. Branches of one experiment share this name. */
  experiment: z.string().optional(),
  /** One of an evaluation's variants other than its first: listed like any branch, but not taken for the newest. */
  alternative: z.boolean().optional(),
  /** Instead of the header's, so that this branch shares no reply with the others. */
  trial: Count.optional(),
});
export type BranchEntry = z.infer<typeof BranchEntry>;

export const Usage = z.object({ input: Count, cached: Count, output: Count, dollars: z.number().nullable() });
export type Usage = z.infer<typeof Usage>;

/** One request to a model. `malformed`: it replied, but unusably. `failed`: it did not reply. */
export const Try = z.object({
  outcome: z.enum(['accepted', 'malformed', 'failed']),
  reply: z.string().nullable(),
  thoughts: z.string().optional(),
  error: z.string().optional(),
  /** Null when unknown, which is not the same as free. */
  usage: Usage.nullable(),
  ms: z.number(),
});
export type Try = z.infer<typeof Try>;

export const Description = z.object({
  summary: z.string(),
  tone: z.enum(['good', 'doubt', 'bad']).optional(),
  /** The frames that it is about, the most telling first. */
  frames: z.array(z.int()).optional(),
  objects: z.array(z.string()).optional(),
  figure: Figure.optional(),
  marks: z.array(Mark).optional(),
});
export type Description = z.infer<typeof Description>;

export const NodeEntry = z.object({
  type: z.literal('node'),
  branch: z.string(),
  id: z.string(),
  round: Count,
  /** Made before the rounds began, so no round replaces it. */
  lasting: z.boolean().optional(),
  key: Digest,
  stage: z.string(),
  /** What sort of value it holds. Views know `record`, `evidence`, `verdict`, `check` and `recovery`. */
  kind: z.string(),
  reads: z.array(Ref),
  /** The node that this one is a part of. */
  from: Ref.optional(),
  /** The node that a verdict judges. */
  about: Ref.optional(),
  /** The node that views fold this one into. */
  parent: Ref.optional(),
  outcome: z.enum(['running', 'ran', 'reused', 'failed']),
  ...Description.shape,
  /** Left out when it is the unedited result under `key`. */
  value: z.unknown().optional(),
  /** The paths that the user set. */
  edited: z.array(z.string()).optional(),
  error: z.string().optional(),
  effect: z
    .object({
      /** The role or the operation. */
      name: z.string(),
      /** Whether it is a model call, and so counts as cost. */
      paid: z.boolean(),
      call: Digest,
      slot: Digest,
      attempt: Count,
      retake: Count,
      /** Named parts of the request that are no node's value, to say why it ran. */
      factors: z.record(z.string(), z.string()),
    })
    .optional(),
});
export type NodeEntry = z.infer<typeof NodeEntry>;

export const Result = z.object({
  status: z.enum(['DIRECT', 'VERIFIED', 'UNVERIFIED', 'ANSWERED', 'FAILED']),
  answer: z.string().nullable(),
  recoveries: Count,
  /** Why it is not verified, or why it failed. */
  note: z.string().optional(),
});
export type Result = z.infer<typeof Result>;

export const Entry = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), digest: Digest, text: z.string() }),
  BranchEntry,
  /** The branch is replayed in place: its nodes follow again. */
  z.object({ type: z.literal('resume'), branch: z.string() }),
  NodeEntry,
  /** A later round uses these nodes as they are. */
  z.object({ type: z.literal('keep'), branch: z.string(), round: Count, nodes: z.array(Ref) }),
  z.object({ type: z.literal('request'), call: Digest, request: z.unknown() }),
  /** A try that gave no result. */
  z.object({ type: z.literal('try'), call: Digest, branch: z.string(), try: Try }),
  z.object({
    type: z.literal('results'),
    call: Digest,
    branch: z.string(),
    values: z.record(Digest, z.unknown()),
    try: Try.optional(),
    ms: z.number(),
    /** What the surroundings withheld. Such values are never reused by a later replay. */
    setback: z.string().optional(),
  }),
  z.object({ type: z.literal('end'), branch: z.string(), ...Result.shape }),
]);
export type Entry = z.infer<typeof Entry>;
