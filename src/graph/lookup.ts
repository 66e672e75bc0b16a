import { inputError } from '../errors';
import { brief } from '../text';
import type { Branch, History, Visit } from './history';

export const ordinaryBranches = (history: History) =>
  [...history.branches.values()].filter((branch) => branch.experiment === undefined);

export function newestBranch(history: History) {
  const ordinary = ordinaryBranches(history);
  return ordinary.findLast(({ alternative }) => !alternative) ?? ordinary[0];
}

/** The named branch, or the newest. */
export function findBranch(history: History, id?: string) {
  const ordinary = ordinaryBranches(history);
  const branch = id === undefined ? newestBranch(history) : history.branches.get(id);
  if (branch) return branch;
  if (ordinary.length === 0) throw inputError('This run was stopped before it began.', 'Ask the question again.');
  throw inputError(`This run has no branch "${id ?? ''}".`, `It has ${ordinary.map(({ id }) => id).join(', ')}.`);
}

export const parentOf = (history: History, { parent }: Branch) =>
  parent === null ? undefined : history.branches.get(parent);

/** `plan@1` is the plan that round 1 used, whichever round made it; `plan` is the last. */
export function visitAt({ visits }: Branch, address: string) {
  const [, id, round] = /^(.*?)(?:@(\d+))?$/s.exec(address) ?? [];
  const used = (visit: Visit) => round === undefined || visit.lasting === true || visit.rounds.includes(Number(round));
  return visits.get(address) ?? [...visits.values()].findLast((visit) => visit.id === id && used(visit));
}

export function findVisit(branch: Branch, address: string) {
  const visit = visitAt(branch, address);
  if (visit) return visit;
  const ids = new Set([...branch.visits.values()].filter(({ parent }) => !parent).map(({ id }) => id));
  throw inputError(`Branch ${branch.id} has no node "${address}".`, `It has ${brief([...ids].join(', '), 400)}.`);
}

/** The refs that rest on any of `roots`, the roots included. */
export function dependents({ visits }: Branch, roots: Iterable<string>) {
  const found = new Set(roots);
  // A node begins after all that it reads, so one pass in order is enough.
  for (const visit of visits.values()) if (visit.reads.some((read) => found.has(read))) found.add(visit.ref);
  return found;
}

/** The effects behind a node: its own, its source's, or a check's criteria. */
export function effectsBehind(branch: Branch, visit: Visit): Visit[] {
  if (visit.effect) return [visit];
  const sources = visit.from ? [visit.from] : visit.kind === 'check' ? visit.reads : [];
  return sources.flatMap((ref) => {
    const source = branch.visits.get(ref);
    return source ? effectsBehind(branch, source) : [];
  });
}
