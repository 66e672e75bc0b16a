import { join } from 'node:path';
import { inputError } from '../errors';
import type { Evaluation, Outcome } from '../evaluation/format';
import { slotOf } from '../evaluation/read';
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

/** In the manifest's order, not the order of finishing, so that every annotator gets the same. */
export function runsOf({ folder, manifest, outcomes }: Evaluation, choice: Choice = {}): EvaluatedRun[] {
  const variants = manifest.variants.map(({ name }) => name);
  if (choice.variant !== undefined && !variants.includes(choice.variant))
    throw inputError(`${folder} has no variant "${choice.variant}".`, `It has ${listed(variants)}.`);
  const ranks = new Map(manifest.questions.map((id, index) => [id, index]));
  const wanted = choice.questions && new Set(choice.questions);
  return outcomes
    .filter(({ variant, question }) => variant === (choice.variant ?? variant) && (wanted?.has(question) ?? true))
    .flatMap(({ run, question, task, variant, trial, branch, score }) =>
      run === null ? [] : { file: join(folder, run), question, task, variant, trial, branch, score },
    )
    .sort(
      (a, b) =>
        (ranks.get(a.question) ?? 0) - (ranks.get(b.question) ?? 0) ||
        variants.indexOf(a.variant) - variants.indexOf(b.variant) ||
        a.trial - b.trial,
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
