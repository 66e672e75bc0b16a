// What each role is shown. These schemas are the variables of the templates.
import * as z from 'zod';
import { role, ShownFrames } from '../../models/role';
import { Box } from '../../operations/detection/record';
import { Call } from '../../operations/steps';
import { Definition } from '../../operations/toolbox';
import { Asked } from '../task';
import { Choice, Code, Constraint, Turn } from './schemas';
import analystText from './templates/analyst.md';
import chooserText from './templates/chooser.md';
import coderText from './templates/coder.md';
import solverText from './templates/solver.md';

const frames = ShownFrames;
const constraint = Constraint.extend({ frame_in_words: z.string() })
  .nullable()
  .describe("The analyst's constraint; null in the variants that have none");
const hint = z.boolean().describe('In place of a constraint, the prompt is to urge care about the frame of reference');

export const analyst = role('analyst', analystText, Constraint, z.object({ ...Asked.shape, frames }));

export const solver = role(
  'solver',
  solverText,
  Turn,
  z.object({
    ...Asked.shape,
    frames,
    constraint,
    hint,
    operations: z.array(Definition).describe('What each operation takes and gives'),
    results: z
      .array(Call.extend({ record: z.unknown().describe('With long lists cut short') }))
      .describe('The steps of earlier turns'),
    is_last_turn: z.boolean(),
  }),
);

export const chooser = role(
  'chooser',
  chooserText,
  Choice,
  z.object({
    ...Asked.shape,
    frames,
    object: z.string().describe('The name that several boxes fit'),
    boxes: z.array(z.object({ index: z.int(), frame_id: z.int(), box: Box })).describe('As numbered on the frames'),
  }),
);

export const coder = role(
  'coder',
  coderText,
  Code,
  z.object({
    question: Asked.shape.question,
    frames,
    constraint,
    hint,
    goal: z.string(),
    is_framed: z.boolean().describe('The inputs have been put in the reference frame'),
    inputs: z
      .array(z.object({ id: z.string(), operation: z.string(), description: z.string(), outline: z.string() }))
      .describe('The shape of each input, without its numbers'),
    formulas: z.array(z.object({ signature: z.string(), note: z.string() })).describe('Those that suit the inputs'),
    failures: z.array(z.object({ code: z.string(), error: z.string() })).describe('Earlier tries at this goal'),
  }),
);

export const ROLES = [analyst, solver, chooser, coder];
