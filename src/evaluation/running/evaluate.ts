import { setMaxListeners } from 'node:events';
import { cancelled, inputError } from '../../errors';
import { digestOf } from '../../graph/digest';
import { together } from '../../graph/graph';
import { sum } from '../../lists';
import type { ModelSpec } from '../../models/spec';
import { requireEndpoints } from '../../runs/casting';
import { storeOf, type Host } from '../../runs/host';
import { closingTools } from '../../runs/tools';
import { parseInput } from '../../validation';
import type { Question } from '../benchmark';
import type { Evaluation, Outcome } from '../format';
import { readEvaluation, slotOf } from '../read';
import { Answerer, type Answered, type Workforce } from './answerer';
import { modelsIn, planExperiment, type Experiment } from './experiment';
import { EvaluationWriter } from './folder';
import { requireWorstCases } from './governor';
import { Evaluating, type Request } from './request';
import { Tally, type Standing } from './standing';
import { unitsOf, variantsOf, type Unit } from './units';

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
  const workforce: Workforce = await (hooks.workforce?.(experiment, request, signal) ??
    answererFor(host, experiment, request, { signal, onProgress }));

  let writer: EvaluationWriter | undefined;
  let ticker;
  try {
    const outcomes = (writer = new EvaluationWriter(experiment));
    await storeOf(host).noteBorrower(folder);
    const { units, recorded } = workLeft(experiment, questions);
    const total = manifest.questions.length * manifest.trials * manifest.variants.length;
    const left = sum(units.map((unit) => variantsOf(manifest, unit).length));
    const tally = new Tally(total, total - left, hooks.onProgress);
    const report = () =>
      tally.report(activity && Date.now() - activity.at < 2000 ? activity.message : workforce.remark);
    ticker = setInterval(report, 500);
    report();

    const queue = units.values();
    let isBroken = false;
    const work = async () => {
      for (const unit of queue) {
        if (isBroken || signal?.aborted || workforce.stopped !== undefined) return;
        const answered = await workforce.answer(unit);
        outcomes.append(answered.outcomes.filter((outcome) => recorded.get(slotOf(outcome)) !== markOf(outcome)));
        tally.add(answered.outcomes.length, answered.outcomes.filter(hasFailed).length, answered.spent);
        report();
      }
    };
    await together(
      Array.from({ length: workforce.capacity }, () =>
        work().catch((error: unknown) => {
          isBroken = true;
          throw error;
        }),
      ),
    );
    const stopped = signal?.aborted ? cancelled().message : workforce.stopped;
    return { ...readEvaluation(folder), stopped, spent: tally.spent };
  } finally {
    clearInterval(ticker);
    writer?.close();
    await workforce.close?.();
  }
}

/** Throws if a model has no address, or a cap could not be kept. */
export async function answererFor(...[host, experiment, limits, hooks]: ConstructorParameters<typeof Answerer>) {
  const models = modelsIn(experiment.manifest);
  await requireEndpoints(host, models);
  for (const spec of models) await requireSameExtras(host, spec);
  if (!host.tools && experiment.manifest.variants.some(({ options }) => options.tools !== undefined))
    throw inputError('This evaluation uses a tool server.', 'Name it, with --tools or in the settings.');
  await requireWorstCases(host, models, limits.caps);
  return new Answerer(host, experiment, limits, hooks);
}

/** A profile's extra request fields are recorded only as a digest, and another machine's profile may differ. */
async function requireSameExtras({ models }: Host, spec: ModelSpec) {
  if (spec.profile === undefined) return;
  const { extra } = await models.connection(spec);
  if ((extra && digestOf(extra)) === spec.extraDigest) return;
  throw inputError(`The profile ${spec.profile} has other "extra" fields here.`, 'Make it the same on every machine.');
}

const hasFailed = ({ status }: Outcome) => status === 'FAILED';
const markOf = (outcome: Outcome) => digestOf(outcome);

/**
 * The units that lack an outcome, and then those that may end better now: a stubborn failure must not keep the rest
 * from being asked. `recorded` has what these units' outcomes are so far, so that none is written twice.
 */
export function workLeft({ folder, manifest }: Experiment, questions: readonly Question[]) {
  const known = new Map(readEvaluation(folder).outcomes.map((outcome) => [slotOf(outcome), outcome]));
  const recorded = new Map<string, string>();
  const fresh: Unit[] = [];
  const again: Unit[] = [];
  for (const unit of unitsOf(manifest, questions)) {
    const { question, trial } = unit;
    const slots = variantsOf(manifest, unit).map(({ name }) => slotOf({ question: question.id, variant: name, trial }));
    const outcomes = slots.flatMap((slot) => known.get(slot) ?? []);
    if (outcomes.some((outcome) => hasFailed(outcome) || outcome.setback !== undefined)) again.push(unit);
    else if (outcomes.length < slots.length) fresh.push(unit);
    else continue;
    for (const outcome of outcomes) recorded.set(slotOf(outcome), markOf(outcome));
  }
  return { units: [...fresh, ...again], recorded };
}
