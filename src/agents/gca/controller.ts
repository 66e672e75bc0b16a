import type { Result } from '../../graph/entries';
import type { Node } from '../../graph/graph';
import { codeOperation } from '../../operations/sandbox/operation';
import type { Call } from '../../operations/steps';
import { count } from '../../text';
import type { AgentContext } from '../agent';
import { disambiguate } from './choosing';
import { compute } from './coding';
import { formalize } from './constraint';
import { askSolver, stepsOf } from './solving';
import { Work } from './work';

/** What is asked is fixed first, as a constraint that nothing later can change. Only then is anything computed. */
export async function gca(context: AgentContext): Promise<Result> {
  const { task, options } = context;
  const constraint = options.constraint === 'formal' ? await formalize(context) : undefined;

  const work = new Work(context, constraint, perform);
  for (let turn = 1; ; turn++) {
    const reply = await askSolver(work, turn);
    const answer = task.answerIn(reply.value.candidate_answer);
    if (answer !== null) return { status: 'ANSWERED', answer, recoveries: 0 };
    if (turn >= options.maxTurns) return unanswered(`The solver gave no answer in ${count(turn, 'turn')}.`);

    const done = await work.take(stepsOf(work, reply));
    const halt = done.find(({ halt }) => halt !== undefined)?.halt;
    if (halt !== undefined) return unanswered(halt);
  }
}

async function perform(work: Work, step: Node<Call>) {
  if (step.value.operation === codeOperation.name) return compute(work, step);
  return disambiguate(work, await work.acquire(step));
}

const unanswered = (note: string): Result => ({ status: 'UNVERIFIED', answer: null, recoveries: 0, note });
