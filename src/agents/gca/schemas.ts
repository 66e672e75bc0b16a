// Replies of GCA's roles. Users write prompts and scripts against these.
import * as z from 'zod';
import { CompassPoint } from '../../geometry/compass';
import { SignedAxis } from '../../geometry/poses';
import { Call } from '../../operations/steps';
import { Candidate, orEmpty, orNull } from '../replies';

const Name = z.string().trim().min(1).max(100);

export const FrameSpec = z.object({
  kind: z.enum(['object', 'camera', 'direction']).describe('What gives forward'),
  origin: orNull(z.union([z.int(), Name])).describe(
    "An object's name or a camera's number; none for the anchor itself",
  ),
  axis: orNull(SignedAxis).describe("The object's or camera's axis that is forward: +z is its front, +x its right"),
  object: orNull(Name).describe('For the kind "object"'),
  frame_id: orNull(z.int()).describe('For the kind "camera"'),
  from: orNull(Name).describe('For the kind "direction"'),
  to: orNull(Name).describe('For the kind "direction"'),
  compass: orNull(CompassPoint).describe('The compass direction of forward, if the question gives one'),
});
export type FrameSpec = z.infer<typeof FrameSpec>;

export const Constraint = z.object({
  reference_frame: FrameSpec,
  objective: z.string().describe('What to measure in that frame'),
});
export type Constraint = z.infer<typeof Constraint>;

export const MOST_STEPS = 30;

export const Turn = z.object({ steps: orEmpty(Call), candidate_answer: Candidate });
export type Turn = z.infer<typeof Turn>;

export const Choice = z.object({
  index: z.int().nullable().describe('The number on the box; none to keep every box'),
  reason: z.string().default(''),
});
export type Choice = z.infer<typeof Choice>;

export const Code = z.object({
  code: z
    .string()
    .max(50_000)
    .meta({ contentMediaType: 'text/javascript', description: 'The body of a function, which returns the result' }),
});
export type Code = z.infer<typeof Code>;
