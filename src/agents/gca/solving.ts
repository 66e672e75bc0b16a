import * as z from 'zod';
import { callOne, type Node } from '../../graph/graph';
import { describeStep } from '../../operations/describe-step';
import { codeOperation } from '../../operations/sandbox/operation';
import { Call, mapReferences } from '../../operations/steps';
import { remembered } from '../../remembered';
import type { Toolbox } from '../../operations/toolbox';
import { brief, count } from '../../text';
import { guidance } from './constraint';
import * as roles from './roles';
import { MOST_STEPS, Turn } from './schemas';
import { STAGE } from './stages';
import { codeArgsOf, linked, type Work } from './work';

const replyWith = remembered((args: z.ZodType<Call['arguments']>) => {
  const steps = z.array(Call.extend({ arguments: args })).max(MOST_STEPS);
  return Turn.extend({ steps: steps.default([]) });
});

export function askSolver(work: Work, turn: number) {
  const { graph, ask, task, tools, options } = work.context;
  const reply = replyWith(tools.stepArguments());
  const effect = ask.role({ ...roles.solver, reply }, (given, { is_last_turn }) => {
    // Steps that will not run are not worth another call.
    if (given.candidate_answer?.trim() || is_last_turn) return task.answerFaults(given);
    return given.steps.length > 0 ? faultsOfNew(work, given.steps) : ['give steps, or the answer'];
  });
  return callOne(graph, effect, {
    id: `solver/${turn}`,
    stage: STAGE.solving,
    kind: 'turn',
    doing: 'Solving',
    inputs: (read) => ({
      ...task.asked,
      frames: task.frames,
      ...guidance(work, read),
      operations: tools.definitions(),
      results: work.done.map(({ step, result }) => ({
        ...read(step),
        // The result of code is what the solver asked to see.
        record: step.value.operation === codeOperation.name ? read(result) : abridged(read(result)),
      })),
      is_last_turn: turn >= options.maxTurns,
    }),
    describe({ steps, candidate_answer }) {
      const answer = task.answerIn(candidate_answer);
      return { summary: answer === null ? count(steps.length, 'step') : brief(`Answer ${task.spell(answer)}`) };
    },
  });
}

/** What is wrong with new steps. An edit may have spoilt an earlier one, which is no fault of theirs. */
export function stepFaults(steps: readonly Call[], earlier: readonly Call[], tools: Toolbox) {
  const known = tools.faults(earlier.map(linked));
  // `linked` leaves a malformed call of code as it is, and a reference in it would pass unchecked.
  const malformed = steps.flatMap(({ id, operation, arguments: given }) => {
    const invocation =
      operation === codeOperation.name &&
      tools.invocation(
        operation,
        mapReferences(given, (to) => to),
      );
    return invocation && 'error' in invocation ? [`${id}: ${invocation.error}`] : [];
  });
  const faults = tools.faults([...earlier, ...steps].map(linked)).filter((fault) => !known.includes(fault));
  return [...new Set([...faults, ...malformed])];
}

const faultsOfNew = ({ done, context }: Work, steps: readonly Call[]) =>
  stepFaults(
    steps,
    done.map(({ step }) => step.value),
    context.tools,
  );

export function stepsOf(work: Work, reply: Node<Turn>) {
  // Steps that came with an answer were never checked, and the user may have cleared that answer.
  const isUsable = reply.edited.length === 0 || faultsOfNew(work, reply.value.steps).length === 0;
  return (isUsable ? reply.value.steps : []).map((step) =>
    work.context.graph.derive<Call>({
      id: `step/${step.id}`,
      stage: STAGE.solving,
      kind: 'step',
      from: reply,
      compute(read) {
        read(reply);
        return step;
      },
      describe(call) {
        const goal = codeArgsOf(call)?.goal;
        return goal === undefined ? describeStep(call) : { summary: brief(`code: ${goal}`) };
      },
    }),
  );
}

const MOST_ITEMS = 12;

/** Code gets the whole record. The solver needs only enough of it to plan. */
function abridged(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (!Array.isArray(value))
    return Object.fromEntries(Object.entries(value).map(([name, one]) => [name, abridged(one)]));
  if (value.length <= MOST_ITEMS || typeof value[0] !== 'object') return value.map(abridged);
  const shown = Array.isArray(value[0]) ? 1 : MOST_ITEMS;
  return [...value.slice(0, shown).map(abridged), `… and ${value.length - shown} more`];
}
