import { differences } from './difference';
import type { Branch, History, Visit } from './history';
import { dependents, visitAt } from './lookup';
import { whyItRan, type Reason } from './why';

/** What a recompute would do. Refs are those of the branch that it starts from, where that has the node. */
export interface Forecast {
  /** Exact: these requests are new. */
  willRun: { node: string; paid: boolean; why: Reason[] }[];
  /** Beyond the first new request, these rest on something that changes. */
  mayRun: string[];
  kept: string[];
  /** The same, counted in model calls. Later stages and rounds can add calls that the old branch never made. */
  calls: { will: number; may: number; kept: number };
}

/** Compares a replay whose effects were refused with the branch that it starts from. */
export function forecast(history: History, old: Branch, refused: Branch): Forecast {
  const reached = [...refused.visits.values()];
  const oldRef = ({ ref }: Visit) => visitAt(old, ref)?.ref ?? ref;
  const missed = reached.filter(({ outcome }) => outcome === 'running');
  const known = reached.filter(({ outcome }) => outcome !== 'running');
  const changed = known.filter((visit) => differences(visitAt(old, visit.ref)?.value, visit.value).length > 0);

  const settled = new Set(reached.map(oldRef));
  const beyond = missed.length > 0 ? [...old.visits.values()].filter(({ ref }) => !settled.has(ref)) : [];
  const askedOtherwise = beyond.filter((visit) => asksDifferently(visit, old, refused));
  const affected = dependents(old, [...missed, ...changed, ...askedOtherwise].map(oldRef));
  const may = beyond.filter(({ ref }) => affected.has(ref));
  const kept = [
    ...known.filter((visit) => !changed.includes(visit)),
    ...beyond.filter(({ ref }) => !affected.has(ref)),
  ];

  const calls = (visits: Visit[]) =>
    new Set(visits.filter(({ effect }) => effect?.paid).map(({ parent, ref }) => parent ?? ref));
  const will = calls(missed);
  const mayCalls = [...calls(may)].filter((call) => !will.has(call));
  const keptCalls = [...calls(kept)].filter((call) => !will.has(call) && !mayCalls.includes(call));
  return {
    willRun: missed.map((visit) => ({
      node: oldRef(visit),
      paid: visit.effect?.paid ?? false,
      why: whyItRan(history, refused, visit),
    })),
    mayRun: may.map(({ ref }) => ref),
    kept: kept.map(oldRef),
    calls: { will: will.size, may: mayCalls.length, kept: keptCalls.length },
  };
}

/** Whether a node that the replay did not reach has an edit, a retake, a template or options waiting for it. */
function asksDifferently({ ref, key, effect, value }: Visit, old: Branch, next: Branch) {
  const differs = (pick: (branch: Branch) => unknown) => differences(pick(old), pick(next)).length > 0;
  if (value === undefined || differs(({ edits }) => edits.filter((edit) => edit.key === key))) return true;
  if (!effect) return false;
  return differs(({ options, templates, retakes }) => [
    options,
    templates[effect.name],
    retakes.findLast(({ node }) => node === ref)?.count,
  ]);
}
