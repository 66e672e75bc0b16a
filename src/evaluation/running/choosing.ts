import { inputError } from '../../errors';
import { digestOf } from '../../graph/digest';
import { groupBy, unique } from '../../lists';
import { readText } from '../../storage/files';
import { brief, count } from '../../text';
import type { Question } from '../benchmark';
import type { Choice } from './request';

const DEV_SHARE = 0.2;

/** From 0 to 1, by content alone: the same on every machine, whatever else is chosen and in whatever order. */
const lotOf = (...name: unknown[]) => parseInt(digestOf(name).slice(0, 12), 16) / 16 ** 12;

/** One id a line. */
export const readIds = (file: string) =>
  readText(file)
    .split('\n')
    .flatMap((line) => line.trim() || []);

export function requireKnown(wanted: readonly string[], known: readonly string[], what: string, remedy: string) {
  const present = new Set(known);
  const unknown = unique(wanted).filter((name) => !present.has(name));
  if (unknown.length === 0) return;
  throw inputError(`The benchmark lacks ${count(unknown.length, what)}: ${brief(unknown.join(', '))}.`, remedy);
}

export function choose(all: readonly Question[], { tasks, ids, split, sample, seed }: Choice) {
  const known = unique(all.map(({ task }) => task));
  // A heading such as object_rel_direction stands for its easy, medium and hard parts too.
  const covers = (name: string, task: string) =>
    task === name || (!known.includes(name) && task.startsWith(`${name}_`));
  const usable = tasks?.filter((name) => known.some((task) => covers(name, task))) ?? [];
  requireKnown(tasks ?? [], usable, 'task', `It has ${brief(known.join(', '), 600)}.`);
  requireKnown(
    ids ?? [],
    all.map(({ id }) => id),
    'id',
    'Give ids of this benchmark, one a line.',
  );

  const wanted = ids && new Set(ids);
  const chosen = all.filter(
    ({ id, task, scene }) =>
      (tasks?.some((name) => covers(name, task)) ?? true) &&
      (wanted?.has(id) ?? true) &&
      (split === undefined || lotOf('split', scene) < DEV_SHARE === (split === 'dev')),
  );
  if (chosen.length === 0) throw inputError('No question is chosen.', 'Check the data, --task, --ids and --split.');
  return sample === undefined ? chosen : stratified(chosen, sample, seed);
}

/** Every task gets one question, and then its share. A larger sample holds a smaller one with the same seed. */
export function stratified<T extends Pick<Question, 'id' | 'task'>>(
  questions: readonly T[],
  size: number,
  seed: number,
) {
  const placed = [...groupBy(questions, ({ task }) => task).values()].flatMap((ofTask) =>
    ofTask
      .map((question) => ({ question, lot: lotOf(seed, question.id) }))
      .sort((a, b) => a.lot - b.lot)
      .map((drawn, index) => ({ ...drawn, place: index && (index + 0.5) / ofTask.length })),
  );
  const first = placed.sort((a, b) => a.place - b.place || a.lot - b.lot).slice(0, size);
  const taken = new Set(first.map(({ question }) => question));
  return questions.filter((question) => taken.has(question));
}
