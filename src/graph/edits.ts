import { setProperty } from 'dot-prop';
import type { Edit } from './entries';
import { isFinished, type Branch } from './history';

/** A copy of `value` with each dotted path set, in order. */
export function withEdits<T>(value: T, edits: readonly Pick<Edit, 'path' | 'value'>[]): T {
  const copy = structuredClone(value);
  for (const edit of edits) setProperty(copy as object, edit.path, structuredClone(edit.value));
  return copy;
}

/** The parent's edits, less those that a newer one overwrites, then the newer ones. */
export function inheritEdits(inherited: readonly Edit[], added: readonly Edit[]) {
  const overwrites = (newer: Edit, older: Edit) =>
    newer.key === older.key && `${older.path}.`.startsWith(`${newer.path}.`);
  return [...inherited.filter((older) => !added.some((newer) => overwrites(newer, older))), ...added];
}

/** Edits whose value the replay never reached. They are kept, and apply again if it comes back. */
export function staleEdits(branch: Branch) {
  if (!isFinished(branch)) return [];
  const { edits, visits } = branch;
  const reached = new Set([...visits.values()].map((visit) => visit.key));
  return edits.filter((edit) => !reached.has(edit.key));
}
