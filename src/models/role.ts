import * as z from 'zod';
import type { Marking } from '../marking';

export const ShownFrames = z
  .array(z.object({ id: z.int(), time: z.number().nullable().describe('Seconds; null for still images') }))
  .describe('The frames that are attached, ahead of this text');

export interface RoleInputs {
  frames: (z.infer<typeof ShownFrames>[number] & { marking?: Marking | undefined })[];
}

/** One job that an agent gives a model. */
export interface Role<In extends RoleInputs, Reply> {
  name: string;
  /** The variables of its template. */
  inputs: z.ZodType<In>;
  reply: z.ZodType<Reply>;
  /** The default template. */
  template: string;
}

export const role = <In extends RoleInputs, Reply>(
  name: string,
  template: string,
  reply: z.ZodType<Reply>,
  inputs: z.ZodType<In>,
): Role<In, Reply> => ({ name, template, reply, inputs });

export type AnyRole = Role<RoleInputs, unknown>;
