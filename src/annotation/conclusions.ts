import { authorKey } from './authors';
import type { Finding, Label } from './label';

/** Whether it answers "where did this run first go wrong?", if only with "unsure". */
export const concludes = ({ verdict }: Pick<Finding, 'verdict'>) => verdict !== 'consequence';

/** Each author's one answer for each run: their latest first error, or failing that their latest "unsure". */
export function conclusionsOf<T extends Label>(oldestFirst: readonly T[]) {
  const conclusions = new Map<string, T>();
  for (const label of oldestFirst.filter(concludes)) {
    const key = label.subject.run + authorKey(label);
    if (label.verdict === 'first-error' || conclusions.get(key)?.verdict !== 'first-error') conclusions.set(key, label);
  }
  return [...conclusions.values()];
}
