import { costOfTries } from '../graph/cost';
import { groupBy } from '../lists';
import type { NodeView, RunView } from '../runs/view';

const VERIFIER_KINDS = ['verdict', 'check', 'recovery'];

/** The newest of each node that the answer rests on, in an order that does not show which were made again. */
function finalNodes({ nodes, stages }: RunView) {
  const judging = new Set(nodes.filter(({ kind }) => VERIFIER_KINDS.includes(kind)).map(({ stage }) => stage));
  if (judging.size === 0) return undefined;
  const hidden = new Set(nodes.filter(({ stage }) => judging.has(stage)).map(({ ref }) => ref));
  // What a recovery made quotes its diagnosis.
  const own = nodes.filter(({ ref, from = '' }) => !hidden.has(ref) && !hidden.has(from));
  const newest = [...groupBy(own, ({ id }) => id).values()].flatMap((rounds) => rounds.slice(-1));
  const current = new Set(newest.filter(({ replaced }) => !replaced).map(({ ref }) => ref));
  // A part that a recovery retired stays, or its absence from the whole would point at it.
  return newest
    .filter(({ ref, from = '' }) => current.has(ref) || current.has(from))
    .sort((a, b) => stages.indexOf(a.stage) - stages.indexOf(b.stage));
}

/**
 * A run as if it had no verifier. Rounds, states and costs would each show where the verifier objected, so what the
 * answer rests on is given as a single round.
 */
export function blindView(view: RunView): RunView {
  const final = finalNodes(view);
  if (!final) return view;
  const places = new Map(final.map(({ ref }, index) => [ref, index]));
  const nodes = final.map((node, index): NodeView => ({
    ...node,
    round: 0,
    rounds: [0],
    lasting: undefined,
    replaced: false,
    state: node.state === 'recomputed' || node.state === 'reused' ? 'ran' : node.state,
    // A plan that reads a record was made by a recovery.
    reads: node.reads.filter((ref) => (places.get(ref) ?? index) < index),
    effect: node.effect && { ...node.effect, attempt: 0, factors: {} },
  }));
  const { result } = view.branch;
  const status = result?.status === 'FAILED' ? result.status : 'ANSWERED';
  const branch = { ...view.branch, status, result: { status, answer: result?.answer ?? null, recoveries: 0 } } as const;
  const nothing = costOfTries([]);
  return {
    ...view,
    stages: view.stages.filter((stage) => nodes.some((node) => node.stage === stage)),
    branches: [branch],
    branch,
    cost: { total: nothing, new: nothing },
    nodes,
    checks: [],
    firstFailure: undefined,
  };
}
