import { groupBy, sum } from '../../lists';
import type { Scored, Scores } from '../benchmark';

export const mean = (numbers: readonly number[]) => (numbers.length > 0 ? sum(numbers) / numbers.length : 0);

/** The mean over questions, in percent. */
function percent(scored: readonly Scored[]) {
  const size = scored.reduce((total, { weight = 1 }) => total + weight, 0);
  return size > 0 ? (100 * scored.reduce((total, { score, weight = 1 }) => total + score * weight, 0)) / size : 0;
}

/** A score for each group, under its name. */
export const scoresBy = (scored: readonly Scored[], nameOf: (one: Scored) => string, score = percent) =>
  Object.fromEntries([...groupBy(scored, nameOf)].map(([name, group]) => [name, score(group)]));

/** Each group counts the same, however many questions it has. */
export const meanBy = (scored: readonly Scored[], nameOf: (one: Scored) => string, score = percent) =>
  mean(Array.from(groupBy(scored, nameOf).values(), (group) => score(group)));

export const taskOf = ({ task }: Scored) => task;
export const subsetOf = ({ subset = '' }: Scored) => subset;

/** Each question counts the same. */
export const overRows = (scored: readonly Scored[]): Scores => ({
  overall: percent(scored),
  tasks: scoresBy(scored, taskOf),
});
