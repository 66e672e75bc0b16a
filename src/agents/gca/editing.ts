// What a user may change in each kind of node.
import * as z from 'zod';
import { OPERATION_ROLES } from '../../operations/registry';
import { GCA_OPERATION_ROLES } from '../../operations/gca/all';
import { Call } from '../../operations/steps';
import type { Agent } from '../agent';
import { refined } from '../replies';
import { choiceFaults } from './choosing';
import { frameFaults } from './constraint';
import { Choice, Code, Constraint, Turn } from './schemas';
import { stepFaults } from './solving';
import { solversTools } from './work';

const whole = (schema: z.ZodType | undefined) => (schema instanceof z.ZodObject ? { schema } : undefined);

export const editing: Agent['editing'] = (visit, { task, tools, branch }) => {
  switch (visit.kind) {
    case 'constraint':
      return { schema: refined(Constraint, ({ reference_frame }) => frameFaults(reference_frame, task.frames.length)) };
    case 'turn':
      return { schema: refined(Turn.pick({ candidate_answer: true }), (turn) => task.answerFaults(turn)) };
    case 'step': {
      const { id } = Call.parse(visit.value);
      const steps = [...branch.visits.values()].filter(({ kind }) => kind === 'step');
      const others = steps
        .slice(0, steps.findLastIndex(({ from }) => from === visit.from) + 1)
        .map(({ value }) => Call.parse(value))
        .filter((step) => step.id !== id);
      const faults = (step: Omit<Call, 'id'>) => stepFaults([{ ...step, id }], others, solversTools(tools));
      return { schema: refined(Call.omit({ id: true }), faults) };
    }
    case 'record':
      return whole(tools.maker(visit.effect?.name ?? '', visit.value)?.record);
    case 'consultation':
      return whole([...OPERATION_ROLES, ...GCA_OPERATION_ROLES].find(({ name }) => name === visit.effect?.name)?.reply);
    case 'choice':
      return { schema: refined(Choice, (choice) => choiceFaults(choice, visit.marks?.length ?? 0)) };
    case 'code':
      return { schema: Code };
    default:
      return undefined;
  }
};
