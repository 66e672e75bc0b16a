import { dirname, join } from 'node:path';
import { evaluate } from '../../../src/evaluation/running/evaluate';
import { readRun } from '../../../src/storage/run-reader';
import { desk, workedExample } from '../../support/desk';
import { rowsOf, writeLines } from './rows';

export * from './rows';

/** The worked example for every variant of ReTAC, and a wrong guess from the baselines. */
export function everyRole(call) {
  const { role, prompt } = call;
  if (role === 'direct' || role === 'cot') return { reasoning: 'The table is in view.', candidate_answer: 'A' };
  if (role === 'general_planning') return workedExample({ ...call, role: 'planner' });
  if (role === 'general_reflection') return { decision: 'RETRY', reason: 'Frame 4 has a stool.' };
  if (role === 'native' && /best guess/i.test(prompt)) return { ...workedExample(call), candidate_answer: 'B' };
  return workedExample(call);
}

/** A desk with a table of questions. `run` evaluates it into a folder of the desk's, `first` unless another is named. */
export async function laboratory({ rows = rowsOf(2), script = everyRole, ...rest } = {}) {
  const at = await desk({ script, ...rest });
  const path = (name) => join(dirname(at.file), name);
  const data = writeLines(path('table.jsonl'), rows);
  const request = ({ out = 'first', options, ...more } = {}) => ({
    benchmark: 'table',
    data,
    out: path(out),
    options: { model: 'scripted', ...options },
    ...more,
  });
  return { ...at, path, data, request, run: (wanted, hooks) => evaluate(at.host, request(wanted), hooks) };
}

export const runOf = ({ folder }, { run }) => readRun(join(folder, run));
