// A finished branch as a line of the evaluation's results.
import * as z from 'zod';
import { costOf } from '../../graph/cost';
import type { Result } from '../../graph/entries';
import type { Branch, History } from '../../graph/history';
import { TRIES } from '../../models/endpoint/endpoint-model';
import type { Host, LoadedRun } from '../../runs/host';
import { replayDry } from '../../runs/preview';
import { brief } from '../../text';
import type { Question } from '../benchmark';
import type { Outcome, Variant } from '../format';
import { scoreAnswer } from '../scoring';
import { runNameOf, type Unit } from './units';

const Recovery = z.object({ action: z.string() });

const scoreOf = ({ truth, metric }: Question, answer: string | null) =>
  truth === null ? null : scoreAnswer(answer, truth, metric);

/** The nodes whose values came with a setback, and so are in no result. */
const provisional = ({ results }: History, { visits }: Branch) =>
  [...visits.values()].filter(({ effect, key, value }) => effect && value !== undefined && !results.has(key));

const setbackOf = (history: History, branch: Branch) =>
  provisional(history, branch).flatMap(({ effect }) => history.calls.get(effect?.call ?? '')?.setback ?? [])[0];

/** Whether running it again would be a second chance for the model, rather than for its surroundings. */
export function isSettled(history: History, branch: Branch) {
  if (!branch.result || setbackOf(history, branch) !== undefined) return false;
  if (branch.result.status !== 'FAILED') return true;
  return [...branch.visits.values()].some(({ outcome, effect }) => {
    const tries = outcome === 'failed' ? (history.calls.get(effect?.call ?? '')?.tries ?? []) : [];
    const malformed = tries.filter((one) => one.outcome === 'malformed').length;
    return tries.at(-1)?.outcome === 'malformed' && malformed % TRIES === 0;
  });
}

/** The outcome of a question that has no run. */
export function unanswered(unit: Unit, variant: Variant, note: string | undefined): Outcome {
  const { id, task, metric, scene, subset, text, truth } = unit.question;
  return {
    question: id,
    task,
    metric,
    scene,
    subset,
    variant: variant.name,
    trial: unit.trial,
    text: brief(text, 200),
    truth,
    status: 'FAILED',
    answer: null,
    recoveries: 0,
    note,
    score: scoreOf(unit.question, null),
    run: null,
    branch: '',
    cost: { calls: 0, input: 0, cached: 0, output: 0, dollars: null },
    rounds: [],
  };
}

export async function outcomeOf(
  host: Host,
  run: LoadedRun,
  unit: Unit,
  variant: Variant,
  branch: Branch,
  result: Result,
) {
  const { total } = costOf(run.history, branch);
  const round = ({ answer }: Result, calls: number, recovery: string | null) => ({
    answer,
    score: scoreOf(unit.question, answer),
    calls,
    recovery,
  });
  const rounds = [];
  for (const { kind, value } of branch.visits.values()) {
    if (kind !== 'recovery') continue;
    const cut = await withBudget(host, run, branch, rounds.length);
    rounds.push(round(cut.result ?? result, cut.calls, Recovery.parse(value).action));
  }
  return {
    ...unanswered(unit, variant, undefined),
    ...result,
    score: scoreOf(unit.question, result.answer),
    run: runNameOf(unit),
    branch: branch.id,
    setback: setbackOf(run.history, branch),
    cost: {
      calls: total.calls,
      input: total.inputTokens,
      cached: total.cachedTokens,
      output: total.outputTokens,
      dollars: total.dollars,
    },
    rounds: [...rounds, round(result, total.calls, null)],
  } satisfies Outcome;
}

/** How the branch would have ended with a smaller budget. It made every call that this takes, so nothing runs. */
async function withBudget(host: Host, { file, history }: LoadedRun, branch: Branch, budget: number) {
  const results = new Map(history.results);
  for (const { key, value, effect } of provisional(history, branch))
    results.set(key, { value, call: effect?.call ?? '', branch: branch.id });
  const scratch = Object.assign(history.scratchCopy(), { results });
  const entry = { ...branch, id: `${branch.id} cut short`, result: undefined, options: { ...branch.options, budget } };
  scratch.apply(entry);
  const cut = await replayDry(host, { file, history: scratch }, entry);
  return { result: cut.result, calls: costOf(scratch, cut).total.calls };
}
