// A branch as the sequence of places where a debugger can stop.
import type { Branch, Visit } from '../../graph/history';
import { groupBy } from '../../lists';

export interface Place {
  /** Unique in a branch, and the same in another branch that gets this far. */
  key: string;
  ref: string;
  round: number;
  stage: string;
  /** Absent at the end, and for a node that is recorded after its parts, until they are done. */
  visit: Visit | undefined;
  /** The nodes whose effect belongs here: its own, or the criteria that share a stage's call. */
  calls: Visit[];
  /** The place that this one is a part of. */
  within: Place | undefined;
  depth: number;
}

/** The ref of the place after the last node. No node has it, since theirs end in a round. */
export const END = 'result';

export const hasValue = ({ visit }: Place) => visit?.value !== undefined;
export const isPending = ({ calls }: Place) => calls.some(({ outcome }) => outcome === 'running');

const ownerOf = (visit: Visit | undefined) => visit?.parent ?? visit?.from;
const isCriterion = ({ kind, parent }: Visit) => kind === 'verdict' && parent !== undefined;

/** Each node in the order that it began, followed by its parts. As a run grows, the places so far keep their order. */
export function placesOf({ visits }: Branch, ended: boolean) {
  const owned = groupBy(visits.values(), ownerOf);
  const places: Place[] = [];

  function add(ref: string, like: Visit, within?: Place) {
    const visit = visits.get(ref);
    const own = visit && within && ownerOf(visit) !== within.ref ? [] : (owned.get(ref) ?? []);
    const callers = [...(visit && !isCriterion(visit) ? [visit] : []), ...own.filter(isCriterion)];
    const place: Place = {
      key: within ? `${within.key} ${ref}` : ref,
      ref,
      round: within && isCriterion(like) ? within.round : like.round,
      stage: like.stage,
      visit,
      calls: callers.filter(({ effect }) => effect),
      within,
      depth: within ? within.depth + 1 : 0,
    };
    places.push(place);
    // A check's criteria include the verdicts that it keeps from earlier rounds.
    const criteria = visit?.kind === 'check' ? visit.reads.flatMap((read) => visits.get(read) ?? []) : [];
    for (const part of new Set([...criteria.filter(isCriterion), ...own])) add(part.ref, part, place);
  }

  const tops = groupBy(visits.values(), (visit) => ownerOf(visit) ?? visit.ref);
  for (const [ref, [first]] of tops)
    if (first && ownerOf(visits.get(ref)) === undefined) add(ref, visits.get(ref) ?? first);

  const round = places.at(-1)?.round ?? 0;
  if (ended)
    places.push({ key: END, ref: END, round, stage: END, visit: undefined, calls: [], within: undefined, depth: 0 });
  return places;
}

/** A place, then each that it is a part of. */
export const lineage = (place: Place): Place[] => [place, ...(place.within ? lineage(place.within) : [])];

/** The node that stands for a place in other views, which do not have a check before its criteria are in. */
export const shownNode = ({ visit, calls }: Place) => (visit ?? calls[0])?.ref;
