// One line of an annotator's file. Stored labels must open in every later release: add optional fields, change none.
import * as z from 'zod';
import { Digest } from '../frame';

/** What was labelled. It goes by content, so a label never moves to something else. */
export const Subject = z.object({
  /** The run's identity: it survives renaming, moving and export. */
  run: Digest,
  /** Absent for a label on the whole run. `ref` is for people; `key` and the value's digest decide. */
  node: z.object({ ref: z.string(), key: Digest, value: Digest }).optional(),
  frame: z.object({ id: z.int(), digest: Digest }).optional(),
  box: z.tuple([z.number(), z.number(), z.number(), z.number()]).optional(),
});
export type Subject = z.infer<typeof Subject>;

export const Label = z.object({
  version: z.literal(1),
  id: z.string(),
  created: z.string(),
  annotator: z.string(),
  madeBy: z.enum(['person', 'program', 'model']),
  subject: Subject,
  verdict: z.enum(['first-error', 'consequence', 'unsure']),
  stage: z.string().nullable(),
  category: z.string().nullable(),
  rightAction: z.string().optional(),
  /** Paths within the node's value, and what they should have held. */
  rightValue: z.record(z.string(), z.unknown()).optional(),
  note: z.string().optional(),
});
export type Label = z.infer<typeof Label>;
