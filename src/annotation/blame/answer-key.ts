import { Task } from '../../agents/task';
import { inputError } from '../../errors';
import { isWrong, numberIn, scoreAnswer } from '../../evaluation/scoring';
import type { Header } from '../../graph/entries';
import type { Branch } from '../../graph/history';

export interface Keyed {
  /** The right answer. An evaluation's run has its own. */
  truth?: string | undefined;
  wrongBelow?: number | undefined;
}

/** Tells whether a branch of the run ended right. */
export function answerKey(header: Header, { truth = header.truth?.answer ?? undefined, wrongBelow }: Keyed) {
  if (truth === undefined) throw inputError('The right answer is not known.', 'Give it with --truth.');
  const task = new Task(header);
  const { choices } = task.asked;
  const named = choices.find(({ text }) => text.toLowerCase() === truth.trim().toLowerCase());
  const answer = task.answerIn(truth) ?? named?.letter;
  if (answer === undefined) {
    const remedy =
      choices.length > 0 ? `Give one of ${choices.map(({ letter }) => letter).join(', ')}.` : 'Give a value.';
    throw inputError(`"${truth}" cannot be the answer.`, remedy);
  }
  const metric = header.truth?.metric ?? (numberIn(answer) === undefined ? 'exact' : 'relative');
  return ({ result }: Branch) => !isWrong(scoreAnswer(result?.answer ?? null, answer, metric), wrongBelow);
}

export type AnswerKey = ReturnType<typeof answerKey>;
