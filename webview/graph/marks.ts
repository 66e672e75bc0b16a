// How a node's state is shown: always an icon and a word, never a colour alone.
import type { Forecast } from '../../src/graph/forecast';
import type { Draft } from '../../src/protocol';
import type { Comparison } from '../../src/runs/compare';
import type { NodeView } from '../../src/runs/view';
import type { Layout } from './layout';

export const MARKS = {
  running: { icon: 'loading', text: 'running' },
  stopped: { icon: 'debug-stop', text: 'stopped' },
  failed: { icon: 'error', text: 'failed' },
  edited: { icon: 'edit', text: 'edited' },
  recomputed: { icon: 'sync', text: 'recomputed' },
  reused: { icon: 'history', text: 'reused' },
  replaced: { icon: 'discard', text: 'replaced' },
  pending: { icon: 'edit', text: 'your edit' },
  will: { icon: 'sync', text: 'will rerun' },
  may: { icon: 'question', text: 'may rerun' },
  kept: { icon: 'check', text: 'kept' },
  diverges: { icon: 'git-compare', text: 'diverges' },
  differs: { icon: 'diff-modified', text: 'differs' },
  added: { icon: 'diff-added', text: 'only here' },
};
export type Mark = keyof typeof MARKS;

export function markOf({ state, replaced, kind }: NodeView): Mark | undefined {
  // An earlier round's check is history rather than something replaced.
  if (replaced && kind !== 'check' && kind !== 'verdict' && state !== 'edited') return 'replaced';
  return state === 'ran' ? undefined : state;
}

export function iconOf({ kind, tone, effect }: NodeView) {
  if (tone) return { good: 'pass', doubt: 'question', bad: 'error' }[tone];
  const known: Partial<Record<string, string>> = { record: 'database', evidence: 'eye', recovery: 'debug-restart' };
  return known[kind] ?? (effect?.paid ? 'sparkle' : 'arrow-small-right');
}

/** By the ref of the item that shows the node. Later entries win, so a check takes its verdicts' strongest mark. */
function byItem({ items }: Layout, marks: [Mark, string[]][]) {
  return new Map(marks.flatMap(([mark, refs]) => refs.map((ref) => [items.get(ref)?.node.ref ?? ref, mark] as const)));
}

export const previewMarks = (layout: Layout, { edits, release }: Draft, forecast: Forecast | undefined) =>
  byItem(layout, [
    ['kept', forecast?.kept ?? []],
    ['may', forecast?.mayRun ?? []],
    ['will', forecast?.willRun.map(({ node }) => node) ?? []],
    ['pending', [...edits.map(({ node }) => node), ...release]],
  ]);

export function comparisonMarks(layout: Layout, { changed }: Comparison) {
  const refs = (nodes: typeof changed) => nodes.filter(({ after }) => after !== undefined).map(({ ref }) => ref);
  return byItem(layout, [
    ['differs', refs(changed)],
    ['added', refs(changed.filter(({ before }) => before === undefined))],
    ['diverges', refs(changed.slice(0, 1))],
  ]);
}
