import * as z from 'zod';
import { Frame } from '../frame';
import type { Try } from '../graph/entries';
import type { CallContext, Request } from '../graph/graph';
import type { JsonSchema } from '../json-schema';
import type { Marking } from '../marking';
import type { RoleInputs } from './role';

export type ShownFrame = Frame & { marking?: Marking | undefined };

/** A role's call, as every kind of model is given it. */
export interface Question<Reply = unknown> {
  role: string;
  inputs: RoleInputs;
  frames: ShownFrame[];
  template: string;
  replySchema: JsonSchema;
  /** The reply, or what is wrong with it. */
  accept(reply: unknown): { reply: Reply } | { fault: string };
}

export interface Model {
  request(question: Question): Request;
  answer<Reply>(question: Question<Reply>, context: CallContext): Promise<{ reply: Reply; try: Try }>;
}

const Rectangle = z.tuple([z.number(), z.number(), z.number(), z.number()]);
const MarkingSchema = z.object({
  boxes: z.array(z.object({ box: Rectangle, number: z.int().nonnegative().optional() })).optional(),
  crop: Rectangle.optional(),
});

/** The body of a language model's request, as the journal keeps it. */
export const PromptRequest = z.object({
  role: z.string(),
  model: z.record(z.string(), z.unknown()),
  frames: z.array(Frame.pick({ id: true, time: true, digest: true }).extend({ marking: MarkingSchema.optional() })),
  prompt: z.string(),
  schema: z.unknown(),
});
export type PromptRequest = z.infer<typeof PromptRequest>;
