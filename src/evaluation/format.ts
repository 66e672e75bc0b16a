// The files of an evaluation's folder. Stored ones must open in every later release: add optional fields, change none.
import * as z from 'zod';
import { Result, Truth } from '../graph/entries';

export const MANIFEST_FILE = 'evaluation.json';
export const OUTCOMES_FILE = 'results.jsonl';

const Count = z.int().nonnegative();

/** One method under test: a row of a table. */
export const Variant = z.object({
  name: z.string(),
  agent: z.string(),
  /** Who answered, as users are told: a model's name, "rule-based" or "scripted". */
  madeBy: z.string(),
  /** A branch's options: the model and its sampling, the tools, and the agent's own. */
  options: z.record(z.string(), z.unknown()),
  /** Each role's template, by digest. */
  templates: z.record(z.string(), z.string()),
});
export type Variant = z.infer<typeof Variant>;

export const Manifest = z.object({
  format: z.literal('retac-evaluation'),
  version: z.literal(1),
  created: z.string(),
  benchmark: z.string(),
  /** Relative to the evaluation's folder, with forward slashes. */
  data: z.string(),
  media: z.string().nullable(),
  frames: Count,
  trials: Count,
  /** The ids of the chosen questions. */
  questions: z.array(z.string()),
  /** The first is the one that the others are compared with. */
  variants: z.array(Variant).min(1),
  /** The release, and each tool that it used. */
  versions: z.record(z.string(), z.string()),
  /** People's corrections were applied, so its scores are an oracle's. */
  oracle: z.boolean(),
});
export type Manifest = z.infer<typeof Manifest>;

/** One line of the outcomes. A later line for the same question, variant and trial replaces an earlier one. */
export const Outcome = z.object({
  ...Truth.pick({ question: true, task: true, metric: true }).shape,
  scene: z.string(),
  subset: z.string().optional(),
  variant: z.string(),
  trial: Count,
  /** The start of the question, for lists. */
  text: z.string(),
  truth: z.string().nullable(),
  ...Result.shape,
  /** 0 to 1; null when there is no truth. */
  score: z.number().nullable(),
  /** The run file, relative to the evaluation's folder; null if the question failed before it had one. */
  run: z.string().nullable(),
  branch: z.string(),
  /** What the surroundings withheld from it, such as a detector's weights. Resuming tries again. */
  setback: z.string().optional(),
  /** What the result would cost from nothing. */
  cost: z.object({ calls: Count, input: Count, cached: Count, output: Count, dollars: z.number().nullable() }),
  /** For each round, how the run would have ended had no more recoveries been allowed, and the one that followed. */
  rounds: z.array(
    z.object({
      answer: z.string().nullable(),
      score: z.number().nullable(),
      calls: Count,
      recovery: z.string().nullable(),
    }),
  ),
});
export type Outcome = z.infer<typeof Outcome>;

/** An evaluation as it is read: each question, variant and trial at most once. */
export interface Evaluation {
  folder: string;
  manifest: Manifest;
  outcomes: Outcome[];
}
