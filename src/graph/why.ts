import { describeDifference, differences, type Difference } from './difference';
import type { Branch, History, Visit } from './history';
import { parentOf, visitAt } from './lookup';

export interface Reason {
  text: string;
  /** The input that changed, and how. */
  node?: string;
  differences?: Difference[];
}

/** What a node was before: in the parent branch, or else in an earlier round. */
export function previousVisit(history: History, branch: Branch, visit: Visit) {
  const parent = parentOf(history, branch);
  const inParent = parent && visitAt(parent, visit.ref);
  if (parent && inParent?.value !== undefined) return { branch: parent, visit: inParent };
  const earlier = [...branch.visits.values()].findLast(({ id, round }) => id === visit.id && round < visit.round);
  return earlier && { branch, visit: earlier };
}

export function whyItRan(history: History, branch: Branch, visit: Visit): Reason[] {
  if (visit.outcome === 'reused') return [{ text: 'It did not run: the same request had been answered before.' }];
  const previous = previousVisit(history, branch, visit);
  if (!previous) return [{ text: 'This is the first time that the run needed it.' }];
  const reasons = [
    ...changedInputs(previous.branch, previous.visit, branch, visit),
    ...changedEffect(previous.visit, visit),
  ];
  if (reasons.length > 0) return reasons;
  if (!visit.effect) return [{ text: 'The node that it comes from ran again.' }];
  if (visit.key === previous.visit.key) return [{ text: 'Its last result was incomplete, so it is tried again.' }];
  return [{ text: 'No input changed: this release builds the request differently from the one that made the run.' }];
}

function changedInputs(oldBranch: Branch, old: Visit, branch: Branch, visit: Visit): Reason[] {
  const inputs = (owner: Branch, { reads }: Visit) => reads.flatMap((ref) => owner.visits.get(ref) ?? []);
  const unmatched = inputs(oldBranch, old);
  const take = (index: number) => (index < 0 ? undefined : unmatched.splice(index, 1)[0]);
  const changed = inputs(branch, visit).flatMap((input): Reason[] => {
    const before =
      take(unmatched.findIndex(({ ref }) => ref === input.ref)) ??
      take(unmatched.findIndex(({ id }) => id === input.id));
    if (!before) return [{ text: `It now reads ${input.id}.`, node: input.ref }];
    // What the user set comes before what followed from it.
    const isSet = ({ path }: Difference) => Number(input.edited?.includes(path) ?? false);
    const found = differences(before.value, input.value).sort((a, b) => isSet(b) - isSet(a));
    if (found.length === 0) return [];
    const how = found.slice(0, 2).map(describeDifference).join('; ') + (found.length > 2 ? '; and more' : '');
    return [
      { text: `${input.id} ${input.edited ? 'was edited' : 'changed'}: ${how}.`, node: input.ref, differences: found },
    ];
  });
  return [...changed, ...unmatched.map(({ id }) => ({ text: `It no longer reads ${id}.` }))];
}

function changedEffect({ effect: before }: Visit, { effect: after }: Visit): Reason[] {
  if (!before || !after) return [];
  const texts = differences(before.factors, after.factors).map(({ path }) => `The ${path} changed.`);
  if (after.retake > 0 && after.retake !== before.retake) texts.push('You asked for it again.');
  if (after.attempt !== before.attempt) texts.push(`The agent asked again (attempt ${after.attempt + 1}).`);
  return texts.map((text) => ({ text }));
}
