import { setMaxListeners } from 'node:events';
import { cancelled } from '../../errors';
import { sum } from '../../lists';
import { storeOf, type Host } from '../../runs/host';
import { closingTools } from '../../runs/tools';
import { parseInput } from '../../validation';
import type { Evaluation } from '../format';
import { readEvaluation } from '../read';
import { hasFailed } from '../reports/behaviour';
import type { Answered, Workforce } from './answerer';
import { planExperiment, type Experiment } from './experiment';
import { EvaluationWriter } from './folder';
import { answererFor } from './readiness';
import { Evaluating, type Request } from './request';
import { workLeft, workThrough } from './schedule';
import { Tally, type Standing } from './standing';
import { variantsOf } from './units';

export interface EvaluationHooks {
  signal?: AbortSignal | undefined;
  onProgress?: ((standing: Standing) => void) | undefined;
  /** Has the questions answered elsewhere than in this process. */
  workforce?: ((experiment: Experiment, request: Request, signal?: AbortSignal) => Promise<Workforce>) | undefined;
}

export interface Evaluated extends Evaluation {
  /** Why some questions were not asked, with the remedy. The same request goes on from there. */
  stopped: string | undefined;
  /** By this call. */
  spent: Answered['spent'];
}

export const parseRequest = (evaluating: Evaluating) =>
  parseInput(Evaluating, evaluating, 'The evaluation cannot start', 'See "retac eval --help".');

/** Runs an evaluation, or goes on with the one in its folder. Bad input is refused before anything is written or spent. */
export const evaluate = (host: Host, evaluating: Evaluating, hooks: EvaluationHooks = {}) =>
  closingTools(host, run(host, evaluating, hooks));

async function run(host: Host, evaluating: Evaluating, hooks: EvaluationHooks): Promise<Evaluated> {
  const request = parseRequest(evaluating);
  const { signal } = hooks;
  if (signal) setMaxListeners(0, signal);
  const { experiment, questions } = await planExperiment(host, request, signal);
  const { folder, manifest } = experiment;
  let activity: { message: string; at: number } | undefined;
  const onProgress = ({ message }: { message: string }) => (activity = { message, at: Date.now() });
  const workforce = await (hooks.workforce?.(experiment, request, signal) ??
    answererFor(host, experiment, request, { signal, onProgress }));

  let writer: EvaluationWriter | undefined;
  let ticker;
  try {
    const outcomes = (writer = new EvaluationWriter(experiment));
    storeOf(host).noteBorrower(folder);
    const { units, isRecorded } = workLeft(experiment, questions);
    const total = manifest.questions.length * manifest.trials * manifest.variants.length;
    const left = sum(units.map((unit) => variantsOf(manifest, unit).length));
    const tally = new Tally(total, total - left, hooks.onProgress);
    const report = () =>
      tally.report(activity && Date.now() - activity.at < 2000 ? activity.message : workforce.remark);
    ticker = setInterval(report, 500);
    report();

    await workThrough(units, workforce, signal, ({ outcomes: made, spent }) => {
      outcomes.append(made.filter((outcome) => !isRecorded(outcome)));
      tally.add(made.length, made.filter(hasFailed).length, spent);
      report();
    });
    const stopped = signal?.aborted ? cancelled().message : workforce.stopped;
    return { ...readEvaluation(folder), stopped, spent: tally.spent };
  } finally {
    clearInterval(ticker);
    writer?.close();
    await workforce.close();
  }
}
