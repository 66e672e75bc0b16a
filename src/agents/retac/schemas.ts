// Replies of ReTAC's roles, and the values of its nodes. Users write prompts and scripts against these.
import * as z from 'zod';
import { Space } from '../../geometry/space';
import { Judgement, Proposal as AnyProposal } from '../../graph/verdict';
import { Call, Id } from '../../operations/steps';
import { Candidate, orEmpty, orNull } from '../replies';

const Value = z.union([z.number(), z.string()]);

export const Need = z.object({ id: Id, description: z.string() });
export type Need = z.infer<typeof Need>;

export const Requirement = Need.extend({ status: z.enum(['SUPPORTED', 'UNRESOLVED']), reason: z.string() });
export type Requirement = z.infer<typeof Requirement>;

const Observation = z.object({
  requirement_id: z.string(),
  claim: z.string(),
  objects: orEmpty(z.string()),
  frame_ids: orEmpty(z.int()),
  value: orNull(Value),
  unit: orNull(z.string()),
});

const Reported = Observation.extend({
  tool_field: orNull(z.string()).describe("The path of the record's value that the claim rests on"),
});
export type Reported = z.infer<typeof Reported>;

export const Evidence = z.object({
  id: z.string(),
  ...Reported.shape,
  source: z.string().describe('"native", or the id of the step that it was read from'),
  times: z.array(z.number()).describe('Of its frames, in seconds'),
  coordinate_frame: Space.shape.coordinate_frame.optional(),
  scale: Space.shape.units.optional(),
  assumptions: z.array(z.string()).optional().describe('Numbers that it rests on, which the planner wrote itself'),
  by_user: z.boolean().describe('The user corrected it'),
});
export type Evidence = z.infer<typeof Evidence>;

export const NativeReply = z.object({
  requirements: z.array(Requirement).min(1).max(100),
  evidence: z.array(z.object({ id: Id, ...Observation.shape })).max(200),
  candidate_answer: Candidate,
});
export type NativeReply = z.infer<typeof NativeReply>;

export const Step = Call.extend({ targets: orEmpty(z.string()), expected_output: z.string() });
export type Step = z.infer<typeof Step>;

export const MOST_STEPS = 100;

export const PlanReply = z.object({ added_requirements: orEmpty(Need), steps: z.array(Step).max(MOST_STEPS) });
export type PlanReply = z.infer<typeof PlanReply>;

const loose = { unresolved: orEmpty(z.string()), conflicts: orEmpty(z.string()) };

export const Reading = z.object({ evidence: z.array(Reported).max(200), ...loose });
export type Reading = z.infer<typeof Reading>;

export const Calculation = z.object({ operator: z.string(), operands: z.array(z.string()), result: Value.nullable() });
export type Calculation = z.infer<typeof Calculation>;

export const Claim = z.object({
  id: Id,
  conclusion: z.string(),
  support_ids: z.array(z.string()),
  calculation: orNull(Calculation),
});
export type Claim = z.infer<typeof Claim>;

export const Reasoning = z.object({ claims: z.array(Claim), candidate_answer: Candidate, ...loose });
export type Reasoning = z.infer<typeof Reasoning>;

const Proposed = AnyProposal.extend({ action: z.enum(['REPLAN', 'REPERCEIVE', 'REREASON']) });

/** No check proposes a restart: it is what the variants without selective recovery do. */
export const Proposal = Proposed.extend({ action: z.enum([...Proposed.shape.action.options, 'RESTART']) });
export type Proposal = z.infer<typeof Proposal>;

const Concern = z.object({
  stage: z.enum(['planning', 'perception']),
  criterion: z.string(),
  target: z.string(),
  reason: z.string(),
});

const remedy = { proposal: orNull(Proposal), upstream_concern: orNull(Concern) };

export const CheckReply = z.object({ criteria: z.array(Judgement), ...remedy, proposal: orNull(Proposed) });
export type CheckReply = z.infer<typeof CheckReply>;

export const Reflection = z.object({ decision: z.enum(['ACCEPT', 'RETRY']), reason: z.string() });
export type Reflection = z.infer<typeof Reflection>;

const Judged = Judgement.extend({ by: z.enum(['model', 'audit']) });

/** One criterion's node. It carries the part of its call's proposal that concerns it. */
export const Verdict = Judged.extend(remedy);
export type Verdict = z.infer<typeof Verdict>;

export const CHECKED_STAGES = ['planning', 'perception', 'reasoning'] as const;

export const Check = z.object({
  stage: z.enum([...CHECKED_STAGES, 'reflection']),
  criteria: z.array(Judged),
  ...remedy,
});
export type Check = z.infer<typeof Check>;

export const Recovery = Proposal.extend({
  retired: z.array(z.string()).describe('Native evidence that no longer counts'),
});
export type Recovery = z.infer<typeof Recovery>;
