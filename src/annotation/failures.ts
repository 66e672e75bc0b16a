import { join } from 'node:path';
import { inputError } from '../errors';
import type { Evaluation, Outcome } from '../evaluation/format';
import { slotOf } from '../evaluation/read';
import { orderedOutcomes } from '../evaluation/reports/listing';
import { stratified } from '../evaluation/running/choosing';
import { isWrong } from '../evaluation/scoring';
import { listed } from '../text';

/** One of an evaluation's runs. */
export interface EvaluatedRun extends Pick<Outcome, 'question' | 'task' | 'variant' | 'trial' | 'branch' | 'score'> {
  file: string;
}

export interface Choice {
  variant?: string | undefined;
  /** Their ids. */
  questions?: string[] | undefined;
}

/** In the same order for every annotator. */
export function runsOf(evaluation: Evaluation, choice: Choice = {}): EvaluatedRun[] {
  const { folder, manifest } = evaluation;
  const variants = manifest.variants.map(({ name }) => name);
  if (choice.variant !== undefined && !variants.includes(choice.variant))
    throw inputError(`${folder} has no variant "${choice.variant}".`, `It has ${listed(variants)}.`);
  const wanted = choice.questions && new Set(choice.questions);
  return orderedOutcomes(evaluation)
    .filter(({ variant, question }) => variant === (choice.variant ?? variant) && (wanted?.has(question) ?? true))
    .flatMap(({ run, question, task, variant, trial, branch, score }) =>
      run === null ? [] : { file: join(folder, run), question, task, variant, trial, branch, score },
    );
}

/** The wrong answers, or a sample of them by task that is the same for everyone with that seed. */
export function failuresOf(
  evaluation: Evaluation,
  choice: Choice & { sample?: number | undefined; seed?: number | undefined; wrongBelow?: number | undefined },
) {
  const failures = runsOf(evaluation, choice)
    .filter(({ score }) => isWrong(score, choice.wrongBelow))
    .map((failure) => ({ ...failure, id: slotOf(failure) }));
  return choice.sample === undefined ? failures : stratified(failures, choice.sample, choice.seed ?? 0);
}
