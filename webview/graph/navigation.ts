import type { NodeView } from '../../src/runs/view';
import type { Item, Layout } from './layout';

/** The item that an arrow key leads to: along its column, or to the nearest in the next column that has one. */
export function neighbour({ cards }: Layout, from: Item, key: string) {
  const all = cards.flatMap(({ items }) => items);
  const [across, down] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[key] ?? [];
  if (across === undefined) return { Home: all[0], End: all.at(-1) }[key];
  const remoteness = ({ x, y, node }: Item) =>
    Math.abs(y - from.y) + 10 * Math.abs(x - from.x) + (across && node.round !== from.node.round ? 1e5 : 0);
  return all
    .filter(({ x, y }) => Math.sign(x - from.x) === across && (across !== 0 || Math.sign(y - from.y) === down))
    .sort((a, b) => remoteness(a) - remoteness(b))[0];
}

/** The nodes that have every word in their id, summary or value. */
export function matching(nodes: readonly NodeView[], search: string) {
  const wanted = search.toLowerCase().split(/\s+/).filter(Boolean);
  if (wanted.length === 0) return [];
  return nodes.filter(({ id, summary, value, error }) => {
    const text = [id, summary, error, ...leaves(value)].join(' ').toLowerCase();
    return wanted.every((word) => text.includes(word));
  });
}

const leaves = (value: unknown): unknown[] =>
  typeof value === 'object' && value !== null ? Object.values(value).flatMap(leaves) : [value];
