import { Space } from '../../geometry/space';
import { callOne, type Node, type Read } from '../../graph/graph';
import { effectOf } from '../../operations/acquire';
import { formulasFor } from '../../operations/sandbox/formulas';
import { codeOperation } from '../../operations/sandbox/operation';
import type { Call } from '../../operations/steps';
import { errorIn } from '../../operations/toolbox';
import { brief, count } from '../../text';
import { guidance } from './constraint';
import { inputsFor, type Variables } from './inputs';
import * as roles from './roles';
import type { Code } from './schemas';
import { outlineOf, typesIn } from './variables';
import { STAGE } from './stages';
import { codeArgsOf, type Done, type Work } from './work';

/** How often an error goes back to the coder. */
const RETRIES = 3;

interface Attempt {
  code: Node<Code>;
  result: Node;
}

/** Has code written for a step, and runs it. */
export async function compute(work: Work, step: Node<Call>): Promise<Done> {
  const needed = await work.neededBy(step);
  const inputs = await inputsFor(work, step, needed);
  if ('error' in inputs.value) return { step, result: inputs };

  const failures: Attempt[] = [];
  for (;;) {
    const id = step.value.id + (failures.length > 0 ? `.${failures.length + 1}` : '');
    const task = { id, step, needed, inputs: inputs as Node<Variables> };
    const code = await write(work, task, failures);
    const result = await execute(work, task, code);
    const error = errorIn(result.value);
    // The coder would write over the user's code, and the solver would go round it.
    if (error !== undefined && code.edited.length > 0)
      return { step, result, halt: `The code that you edited (${code.id}) failed: ${error}` };
    if (error === undefined || failures.length === RETRIES) return { step, result };
    failures.push({ code, result });
  }
}

interface Task {
  id: string;
  step: Node<Call>;
  needed: Map<string, Done>;
  inputs: Node<Variables>;
}

function write(work: Work, { id, step, needed, inputs }: Task, failures: readonly Attempt[]) {
  const { graph, ask, task, tools, options } = work.context;
  function shown(read: Read) {
    const variables = read(inputs);
    return {
      question: task.asked.question,
      frames: [],
      ...guidance(work, read),
      goal: codeArgsOf(read(step))?.goal ?? '',
      is_framed: variables.frame !== null,
      inputs: [...needed].map(
        ([
          name,
          {
            step: { value },
          },
        ]) => ({
          id: name,
          operation: value.operation,
          description: tools.find(value.operation)?.description ?? '',
          outline: brief(outlineOf(variables.inputs[name]), 4000),
        }),
      ),
      formulas: options.formulas ? formulasFor(new Set(typesIn(variables.inputs))) : [],
      failures: failures.map(({ code, result }) => ({ ...read(code), error: errorIn(read(result)) ?? '' })),
    };
  }
  return callOne(graph, ask.role(roles.coder), {
    id: `code/${id}`,
    identity: 'code',
    stage: STAGE.code,
    kind: 'code',
    doing: 'Writing code',
    inputs: shown,
    describe: ({ code }) => ({ summary: `${count(code.trim().split('\n').length, 'line')} of JavaScript` }),
  });
}

function execute({ context: { graph, tools, options } }: Work, { id, inputs }: Task, code: Node<Code>) {
  return callOne(graph, effectOf(tools, codeOperation.name), {
    id: `result/${id}`,
    identity: 'result',
    stage: STAGE.code,
    kind: 'result',
    doing: 'Running the code',
    inputs(read) {
      const variables = read(inputs);
      const [space] = Object.values(variables.inputs).flatMap((input) => Space.safeParse(input).data ?? []);
      const reply = { ...read(code), variables, formulas: options.formulas };
      return { operation: codeOperation.name, args: {}, space, reply };
    },
    describe(record) {
      const maker = tools.maker(codeOperation.name, record);
      return maker ? { summary: maker.summarize(record) } : { summary: brief(errorIn(record) ?? ''), tone: 'bad' };
    },
  });
}
