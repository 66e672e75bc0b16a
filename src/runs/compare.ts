import { costOf, type Cost } from '../graph/cost';
import { differences, type Difference } from '../graph/difference';
import type { Result } from '../graph/entries';
import type { Branch, History, Visit } from '../graph/history';
import { visitAt } from '../graph/lookup';

export interface Side {
  history: History;
  branch: Branch;
}

export interface SideSummary {
  branch: string;
  madeBy: string;
  question: string;
  choices: string[];
  result: Result | undefined;
  /** What its result would cost from nothing. */
  cost: Cost;
}

export interface ChangedNode {
  /** In `after`, or for a node that only `before` has, in `before`. */
  ref: string;
  /** Its summary on each side; undefined where that side lacks the node. */
  before: string | undefined;
  after: string | undefined;
  differences: Difference[];
}

export interface Comparison {
  before: SideSummary;
  after: SideSummary;
  /** In the order that they ran, so the first is where the two diverge. */
  changed: ChangedNode[];
  unchanged: number;
}

/** Two branches, of one run or of two. Nodes are matched by id and round, and compared by value. */
export function compare(before: Side, after: Side): Comparison {
  const [olds, news] = [nodesOf(before), nodesOf(after)];
  // A node that a round kept stands for that round, so one branch may have made it earlier than the other.
  const pairs = news.map((visit, place) => ({ place, now: visit, old: visitAt(before.branch, visit.ref) }));
  const matched = new Set(pairs.map(({ old }) => old));
  const unmatched = olds.flatMap((old, place) =>
    matched.has(old) ? [] : [{ place, old, now: visitAt(after.branch, old.ref) }],
  );
  const changed = [...pairs, ...unmatched]
    .sort((a, b) => a.place - b.place)
    .flatMap(({ old, now }): ChangedNode[] => {
      const found = old && now ? differences(outcomeOf(old), outcomeOf(now)) : undefined;
      const ref = (now ?? old)?.ref;
      if (found?.length === 0 || ref === undefined) return [];
      return [{ ref, before: old?.summary, after: now?.summary, differences: found ?? [] }];
    });
  const differing = new Set(changed.map(({ ref }) => ref));
  return {
    before: summaryOf(before),
    after: summaryOf(after),
    changed,
    unchanged: news.filter(({ ref }) => !differing.has(ref)).length,
  };
}

/** A check's value repeats its verdicts, so those are left out. */
const nodesOf = ({ branch }: Side) => [...branch.visits.values()].filter(({ kind }) => kind !== 'verdict');

const outcomeOf = ({ value, error }: Visit) => value ?? error;

function summaryOf({ history, branch }: Side): SideSummary {
  const { question, choices } = history.header;
  const { id, madeBy, result } = branch;
  return { branch: id, madeBy, question, choices, result, cost: costOf(history, branch).total };
}
