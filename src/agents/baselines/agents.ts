// The baselines: one call, all frames, no tools.
import * as z from 'zod';
import { callOne } from '../../graph/graph';
import { ShownFrames } from '../../models/role';
import { brief } from '../../text';
import type { Agent } from '../agent';
import { Candidate, refined } from '../replies';
import { Asked } from '../task';
import cotText from './cot.md';
import directText from './direct.md';

const Reply = z.object({ reasoning: z.string().default(''), candidate_answer: Candidate });
const Inputs = z.object({ ...Asked.shape, frames: ShownFrames });

function baseline(name: string, description: string, template: string): Agent {
  const role = { name, template, inputs: Inputs, reply: Reply };
  return {
    name,
    description,
    stages: ['reasoning'],
    checkedStages: [],
    roles: [role],
    async run({ graph, ask, task }) {
      const effect = ask.role(role, (reply) => task.answerFaults(reply));
      const { value } = await callOne(graph, effect, {
        id: 'reasoning',
        stage: 'reasoning',
        kind: 'reasoning',
        doing: 'Looking at the frames',
        inputs: () => ({ ...task.asked, frames: task.frames }),
        describe({ candidate_answer }) {
          const answer = task.answerIn(candidate_answer);
          return answer === null
            ? { summary: 'No answer', tone: 'doubt' }
            : { summary: brief(`Answer ${task.spell(answer)}`) };
        },
      });
      const answer = task.answerIn(value.candidate_answer);
      if (answer === null) return { status: 'UNVERIFIED', answer, recoveries: 0, note: 'The model gave no answer.' };
      return { status: 'ANSWERED', answer, recoveries: 0 };
    },
    editing: (_, { task }) => ({ schema: refined(Reply, (reply) => task.answerFaults(reply)) }),
  };
}

export const directAgent = baseline('direct', 'One call that answers at once', directText);
export const cotAgent = baseline('cot', 'One call that reasons step by step, then answers', cotText);
