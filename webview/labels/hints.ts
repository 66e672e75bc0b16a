import type { NodeView, RunView } from '../../src/runs/view';

/** U, Y and Z are the queue's own: unsure, accept and undo. */
const LETTERS = 'abcdefghijklmnopqrstvwx';

const known = new WeakMap<RunView, Map<string, string>>();

/** When letters run short, the verifier's nodes go without first, and then the parts of others. */
const rankOf = ({ kind, from }: NodeView) => (kind === 'check' || kind === 'recovery' ? 2 : from ? 1 : 0);

/** The key that selects each node in the queue, by ref. They run down each stage in turn, as the graph is read. */
export function hintsOf(view: RunView) {
  const hints = known.get(view) ?? assign(view);
  known.set(view, hints);
  return hints;
}

function assign({ nodes, stages }: RunView) {
  const drawn = nodes.filter(({ parent }) => parent === undefined);
  const chosen = new Set(drawn.toSorted((a, b) => rankOf(a) - rankOf(b)).slice(0, LETTERS.length));
  const columnOf = ({ stage, kind }: NodeView) => 2 * stages.indexOf(stage) + (kind === 'record' ? 0 : 1);
  const inOrder = drawn
    .filter((node) => chosen.has(node))
    .sort((a, b) => a.round - b.round || columnOf(a) - columnOf(b));
  return new Map(inOrder.map(({ ref }, index) => [ref, LETTERS.charAt(index)]));
}
