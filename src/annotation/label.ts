// The lines of an annotator's file. Stored labels must open in every later release: add optional fields, change none.
import * as z from 'zod';
import { Digest } from '../frame';

/** What was labelled. It goes by content, so a label never moves to something else. */
export const Subject = z.object({
  /** The run's identity: it survives renaming, moving and export. */
  run: Digest,
  /** Absent for a label on a frame or the whole run. `ref` is for people; `key` and the value's digest decide. */
  node: z.object({ ref: z.string(), key: Digest, value: Digest }).optional(),
  frame: z.object({ id: z.int(), digest: Digest }).optional(),
  box: z.tuple([z.number(), z.number(), z.number(), z.number()]).optional(),
});
export type Subject = z.infer<typeof Subject>;

/** A place in a branch: a node, a frame, a box that a node puts in a frame or, with none of them, the whole run. */
export const Target = z.object({ node: z.string().optional(), frame: z.int().optional(), box: Subject.shape.box });
export type Target = z.infer<typeof Target>;

export const Author = z.object({
  annotator: z.string().normalize().trim().min(1, 'it is empty').max(200),
  madeBy: z.enum(['person', 'program', 'model']),
});
export type Author = z.infer<typeof Author>;

/** What an annotator says about a subject. */
export const Finding = z.object({
  verdict: z.enum(['first-error', 'consequence', 'unsure']),
  /** Ids from the taxonomy. */
  stage: z.string().nullable(),
  category: z.string().nullable(),
  rightAction: z.string().optional(),
  /** Paths within the node's value, and what they should have held. */
  rightValue: z.record(z.string(), z.unknown()).optional(),
  note: z.string().max(20_000).optional(),
  /** What a program's or a model's label rests on, a sentence to a line. */
  evidence: z.array(z.string()).optional(),
  /** The id of the proposal that it accepts or corrects. */
  basedOn: z.string().optional(),
  /** Made without sight of the verifier or of other labels. */
  blind: z.boolean().optional(),
});
export type Finding = z.infer<typeof Finding>;

const Line = z.object({ version: z.literal(1), id: z.string(), created: z.string(), ...Author.shape });

export const Label = Line.extend({
  subject: Subject,
  /** Enough to make sense of it where the run's file is not at hand. */
  context: z.object({
    text: z.string(),
    branch: z.string(),
    /** The id and task of a benchmark's question. */
    question: z.string().optional(),
    task: z.string().optional(),
  }),
  ...Finding.shape,
  /** The ids of the author's own labels that it takes the place of. */
  replaces: z.array(z.string()).optional(),
});
export type Label = z.infer<typeof Label>;

export const Withdrawal = Line.extend({ withdraws: z.array(z.string()) });
export type Withdrawal = z.infer<typeof Withdrawal>;
