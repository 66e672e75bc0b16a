// What each role is shown. These schemas are the variables of the templates.
import * as z from 'zod';
import { role, ShownFrames, type Role } from '../../models/role';
import { Definition } from '../../operations/toolbox';
import { Asked } from '../task';
import {
  CheckReply,
  Claim,
  Evidence,
  NativeReply,
  Need,
  PlanReply,
  Reading,
  Reasoning,
  Recovery,
  Reflection,
  Requirement,
  Step,
} from './schemas';
import generalPlanningText from './templates/general_planning.md';
import generalReflectionText from './templates/general_reflection.md';
import nativeText from './templates/native.md';
import perceiverText from './templates/perceiver.md';
import perceptionCheckText from './templates/perception_check.md';
import planCheckText from './templates/plan_check.md';
import plannerText from './templates/planner.md';
import reasonCheckText from './templates/reason_check.md';
import reasonerText from './templates/reasoner.md';

export type InputsOf<R> = R extends Role<infer In, unknown> ? In : never;

const frames = ShownFrames;
const frame_count = z.int().describe('How many frames were sampled; their ids count from 1');
const requirements = z.array(Need).describe('The facts that the answer needs');
const standing = z
  .array(Requirement)
  .describe('The facts that the answer needs, and whether the first look settled them');
const evidence = z.array(Evidence).describe('The active evidence');
const operations = z.array(Definition).describe('What each operation takes and gives');
const revision = Recovery.nullable().describe('What the checks found wrong last time; null at first');
const record = z.unknown().describe("The operation's raw record");

const AskedCriterion = z.object({
  criterion: z.string(),
  target: z.string(),
  concern: z.string().nullable().describe('Why a later check doubts it; null unless this is a recheck'),
});
const criteria = z.array(AskedCriterion).describe('The criteria to judge in this call');

export const native = role(
  'native',
  nativeText,
  NativeReply,
  z.object({
    ...Asked.shape,
    frames,
    frame_count,
    must_answer: z.boolean().describe('No tools will follow, so the candidate is the answer'),
  }),
);

const planning = {
  ...Asked.shape,
  frames,
  frame_count,
  operations,
  must_acquire: z.boolean().describe('The plan may not be empty'),
  max_steps: z.int().nullable().describe('The most steps that the plan may have, if the user set that'),
  old_plan: PlanReply.nullable().describe('The plan to revise; null at first'),
  revision,
};

export const planner = role(
  'planner',
  plannerText,
  PlanReply,
  z.object({ ...planning, requirements: standing, evidence }),
);

export const generalPlanning = role(
  'general_planning',
  generalPlanningText,
  PlanReply,
  z.object({ ...planning, requirements }),
);

export const perceiver = role(
  'perceiver',
  perceiverText,
  Reading,
  z.object({
    question: Asked.shape.question,
    frames,
    frame_count,
    step: Step.omit({ id: true, targets: true }).describe('The step that was run'),
    targets: z.array(Need).describe('The requirements that the step is meant to settle'),
    record,
    revision,
  }),
);

export const reasoner = role(
  'reasoner',
  reasonerText,
  Reasoning,
  z.object({
    ...Asked.shape,
    frames,
    requirements,
    evidence,
    earlier_rounds: z
      .array(z.object({ claims: z.array(Claim), candidate_answer: z.string().nullable(), recovery: Recovery }))
      .describe('Reasoning that did not pass, and what was done about it'),
    revision,
  }),
);

export const planCheck = role(
  'plan_check',
  planCheckText,
  CheckReply,
  z.object({
    ...Asked.shape,
    frames,
    criteria,
    requirements: standing,
    steps: z.array(Step).describe('The steps under check'),
    assumptions: z.array(z.string()).describe('Points and vectors that the planner wrote itself'),
    operations,
  }),
);

export const perceptionCheck = role(
  'perception_check',
  perceptionCheckText,
  CheckReply,
  z.object({
    frames,
    frame_count,
    criteria,
    requirements,
    evidence,
    records: z
      .array(z.object({ step: z.string(), operation: z.string(), record }))
      .describe('The raw records of the evidence under check'),
    acquisitions: z
      .array(
        Step.omit({ expected_output: true }).extend({
          error: z.string().nullable(),
          unresolved: z.array(z.string()),
          conflicts: z.array(z.string()),
        }),
      )
      .describe('How each step went; given when coverage is asked'),
  }),
);

export const reasonCheck = role(
  'reason_check',
  reasonCheckText,
  CheckReply,
  z.object({
    ...Asked.shape,
    frames,
    criteria,
    evidence,
    reasoning: Reasoning.describe('The claims and the answer under check'),
  }),
);

export const generalReflection = role(
  'general_reflection',
  generalReflectionText,
  Reflection,
  z.object({
    ...Asked.shape,
    frames,
    criteria,
    requirements,
    steps: z.array(Step).describe('The plan'),
    evidence,
    reasoning: Reasoning.describe('The claims and the answer'),
  }),
);

export const ROLES = [
  native,
  planner,
  perceiver,
  reasoner,
  planCheck,
  perceptionCheck,
  reasonCheck,
  generalPlanning,
  generalReflection,
];
