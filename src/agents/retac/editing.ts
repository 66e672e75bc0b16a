// What a user may change in each kind of node.
import * as z from 'zod';
import { referencesIn } from '../../operations/steps';
import { jsonSchemaOf } from '../../validation';
import type { Agent } from '../agent';
import { Candidate, refined } from '../replies';
import { observationFaults } from './evidence';
import { planFaults } from './planning';
import { Check, Evidence, Need, PlanReply, Reasoning, Requirement, Step, Verdict } from './schemas';

export const editing: Agent['editing'] = (visit, { task, tools, branch }) => {
  const inRound = (kind: string) =>
    [...branch.visits.values()].filter(
      (other) => other.kind === kind && (other.lasting === true || other.rounds.includes(visit.rounds.at(-1) ?? 0)),
    );
  const needs = (stage?: string) =>
    inRound('requirement')
      .filter((one) => (stage ?? one.stage) === one.stage)
      .map(({ value }) => Need.parse(value));

  switch (visit.kind) {
    case 'native':
      return { schema: refined(z.object({ candidate_answer: Candidate }), (reply) => task.answerFaults(reply)) };
    case 'requirement':
      return { schema: Requirement.pick({ status: true, description: true }) };
    case 'evidence': {
      const { value, claim, frame_ids, objects, unit, requirement_id, tool_field } = Evidence.shape;
      const fields = z.object({ value, claim, frame_ids, objects, unit, requirement_id, tool_field });
      return {
        schema: refined(fields, (evidence) => observationFaults([evidence], needs(), task.frames.length)),
        advice: (paths) =>
          paths.includes('value') && !paths.includes('claim')
            ? 'The value changes but the claim does not, so the reasoner is told two things. Reword the claim too.'
            : undefined,
      };
    }
    case 'plan':
      return { schema: refined(PlanReply, (plan) => planFaults(plan, tools, needs('native'))) };
    case 'step': {
      const { id, operation, arguments: given } = Step.parse(visit.value);
      const args = tools.find(operation)?.args;
      const form = args && referencesIn(given).length === 0 ? { ...jsonSchemaOf(args) } : {};
      const fields = Step.omit({ id: true }).extend({ arguments: Step.shape.arguments.meta(form) });
      const others = inRound('step')
        .map(({ value }) => Step.parse(value))
        .filter((step) => step.id !== id);
      return {
        schema: refined(fields, (step) =>
          planFaults({ steps: [...others, { ...step, id }], added_requirements: [] }, tools, [], needs()),
        ),
      };
    }
    case 'record': {
      const schema = tools.maker(visit.effect?.name ?? '', visit.value)?.record;
      return schema instanceof z.ZodObject ? { schema } : undefined;
    }
    case 'reasoning':
      return { schema: Reasoning };
    case 'verdict':
      return { schema: Verdict.pick({ result: true, reason: true, proposal: true }) };
    case 'check':
      return { schema: Check.pick({ criteria: true, proposal: true }) };
    default:
      return undefined;
  }
};
