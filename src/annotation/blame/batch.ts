// Blame for an evaluation's wrong answers.
import { RetacError } from '../../errors';
import type { Evaluation } from '../../evaluation/format';
import type { RunHooks } from '../../runs/execute';
import type { Host } from '../../runs/host';
import { readRun } from '../../storage/run-reader';
import { count } from '../../text';
import { sameAuthor } from '../authors';
import { failuresOf, type Choice, type EvaluatedRun } from '../failures';
import { Labels } from '../labels';
import { blame, DEFAULT_MAX_CALLS, planBlame, type Blaming } from './blame';
import { runsFor } from './experiment';
import { BLAMER, findingsOf, propose } from './findings';
import { wasBlamed } from './laboratory';

/** Each run is its own branch's. */
export type Batch = Choice & Pick<Blaming, 'maxCalls' | 'wrongBelow' | 'model'>;

/** The wrong answers that blame has not been through yet, and about what they would cost if nothing is found. */
export function planBatch(host: Pick<Host, 'folder'>, evaluation: Evaluation, batch: Batch) {
  const { variant = evaluation.manifest.variants[0]?.name, maxCalls = DEFAULT_MAX_CALLS } = batch;
  const labels = new Labels(host);
  const plan = { runs: [] as EvaluatedRun[], calls: 0, labelled: 0, skipped: [] as string[] };
  let fruitless = 0;
  for (const run of failuresOf(evaluation, { ...batch, variant })) {
    try {
      const history = readRun(run.file);
      const { branch, calls, suspects } = planBlame(history, { ...batch, branch: run.branch });
      if (labels.on(history, branch).some((label) => label.target && sameAuthor(label, BLAMER))) plan.labelled++;
      else if (wasBlamed(history, branch, runsFor(suspects))) fruitless++;
      else {
        plan.runs.push(run);
        plan.calls += Math.min(calls, maxCalls);
      }
    } catch (error) {
      if (!(error instanceof RetacError)) throw error;
      plan.skipped.push(`Question ${run.question} is left out. ${error.message}`);
    }
  }
  if (fruitless > 0)
    plan.skipped.push(
      `Left out: ${count(fruitless, 'answer')} in which blame found no cause before. Blame a run alone to try it again.`,
    );
  return plan;
}

export const describeCost = (calls: number, runs = 1, maxCalls = DEFAULT_MAX_CALLS) =>
  `Blame takes about ${count(Math.min(calls, runs * maxCalls), 'model call')} if it finds nothing, and fewer if it does. ` +
  `It stops at ${maxCalls}${runs === 1 ? '' : ` for each of ${count(runs, 'run')}`}.`;

/** Blames one run, and proposes the label. */
export async function blameAndPropose(host: Host, file: string, blaming: Blaming, hooks: RunHooks) {
  const blamed = await blame(host, file, blaming, hooks);
  const findings = findingsOf(host, blamed);
  return { findings, label: propose(host, blamed, findings) };
}

export async function* blameEach(host: Host, runs: readonly EvaluatedRun[], batch: Batch, hooks: RunHooks) {
  for (const [done, { file, branch, question, trial }] of runs.entries()) {
    hooks.onProgress?.({ message: `Blaming question ${question}`, done, total: runs.length });
    const { findings } = await blameAndPropose(host, file, { ...batch, branch }, { signal: hooks.signal });
    yield { question, trial, file, ...findings };
  }
}
