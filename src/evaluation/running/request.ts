import * as z from 'zod';
import { RunOptions } from '../../agents/options';
import { DEFAULT_FRAMES, MAX_FRAMES } from '../../runs/frames';
import { OptionChanges } from '../../runs/settings';
import { Correction } from './oracle';

/** The most that an evaluation may spend, over all the commands that work on its folder. */
export const Caps = z.object({
  calls: z.int().nonnegative().optional(),
  tokens: z.int().nonnegative().optional(),
  dollars: z.number().nonnegative().optional(),
});
export type Caps = z.infer<typeof Caps>;

export const Choice = z.object({
  tasks: z.array(z.string()).optional(),
  ids: z.array(z.string()).optional(),
  split: z.enum(['dev', 'test']).optional(),
  sample: z.int().positive().optional(),
  seed: z.int().default(0),
});
export type Choice = z.infer<typeof Choice>;

/** A method to test, by how it differs from the evaluation's own agent and options. */
export const Method = z.object({
  name: z.string().trim().min(1).max(60),
  agent: z.string().optional(),
  options: OptionChanges.optional(),
  /** Recorded options to start from, instead of the defaults. */
  base: RunOptions.optional(),
});
export type Method = z.infer<typeof Method>;

export const Concurrency = z.int().min(1).max(1024).default(8);

export const Evaluating = z.object({
  benchmark: z.string(),
  data: z.string(),
  media: z.string().optional(),
  out: z.string().min(1),
  ...Choice.shape,
  agent: z.string().default('retac'),
  options: OptionChanges.default({}),
  /** With none, there is one, named after the agent. */
  variants: z.array(Method).max(100).default([]),
  frames: z.int().min(1).max(MAX_FRAMES).default(DEFAULT_FRAMES),
  trials: z.int().min(1).max(100).default(1),
  edits: z.array(Correction).default([]),
  /** An evaluation whose calls are copied wherever they are the same. */
  reuse: z.string().optional(),
  concurrency: Concurrency,
  caps: Caps.default({}),
});
export type Evaluating = z.input<typeof Evaluating>;
export type Request = z.infer<typeof Evaluating>;
