// The edges of the graph. Every one is a real read; those that say nothing new wait until an end is selected.
import type { NodeView } from '../../src/runs/view';
import { GUTTER, type Card, type Item, type Layout } from './layout';

export interface Link {
  id: string;
  from: Item;
  to: Card;
  /** `fault`: a verdict on `from` did not pass. `implied`: drawn only for a selection. */
  kind: 'plain' | 'fault' | 'recovery' | 'implied';
}

export function linksOf(nodes: readonly NodeView[], { items, cards }: Layout): Link[] {
  const links = new Map<string, Link>();
  const sources = new Map(cards.map((card) => [card, new Set<Card>()]));
  for (const node of nodes) {
    const to = items.get(node.ref)?.card;
    for (const from of node.reads.flatMap((ref) => items.get(ref) ?? [])) {
      if (!to || from.card === to) continue;
      const id = `${from.node.ref} ${to.head.ref}`;
      const isFault = node.about === from.node.ref && node.tone !== undefined && node.tone !== 'good';
      if (isFault || !links.has(id)) links.set(id, { id, from, to, kind: isFault ? 'fault' : 'plain' });
      sources.get(to)?.add(from.card);
    }
  }

  // What each card reaches in two steps or more, as a bit for each card: in a long chain that is nearly every pair.
  const bits = new Map(cards.map((card, index) => [card, 1n << BigInt(index)]));
  const union = (some: Iterable<Card> = [], masks: Map<Card, bigint>) =>
    [...some].reduce((mask, card) => mask | (masks.get(card) ?? 0n), 0n);
  const near = new Map(cards.map((card) => [card, union(sources.get(card), bits)]));
  const distant = new Map<Card, bigint>();
  for (const card of cards) distant.set(card, union(sources.get(card), near) | union(sources.get(card), distant));

  return [...links.values()].map((link) => {
    const { from, to } = link;
    if (link.kind === 'fault') return link;
    const isShortcut = ((distant.get(to) ?? 0n) & (bits.get(from.card) ?? 0n)) !== 0n;
    const isNear = Math.abs(to.column - from.card.column) <= 1;
    if (from.node.kind === 'recovery') return { ...link, kind: isShortcut ? 'implied' : 'recovery' };
    // Evidence going into reasoning is the point of the picture, however else the two are joined.
    const isJudging = to.head.kind === 'check' || to.head.kind === 'verdict';
    const isTelling = isJudging ? isNear && !isShortcut : !isShortcut || from.node.kind === 'evidence';
    return isTelling && from.node.round === to.head.round ? link : { ...link, kind: 'implied' };
  });
}

/** A node, and all that it rests on. */
export function ancestryOf(nodes: readonly NodeView[], ref: string) {
  const above = new Set([ref]);
  for (const node of nodes.toReversed()) {
    if (node.parent !== undefined && above.has(node.parent)) above.add(node.ref);
    if (above.has(node.ref)) node.reads.forEach((read) => above.add(read));
  }
  return above;
}

/** The same, with all that rests on it. */
export function lineageOf(nodes: readonly NodeView[], ref: string) {
  const below = new Set([ref]);
  for (const node of nodes) if (node.reads.some((read) => below.has(read))) below.add(node.ref);
  return new Set([...ancestryOf(nodes, ref), ...below]);
}

type Point = [x: number, y: number];
const ANCHOR = 11;
const CLEARANCE = 6;
/** How far from a column's side the edges run that do not cross a gutter rightward. */
const LANE = 9;

/** An SVG path that runs through the gutters and between the cards. */
export function pathOf({ from, to }: Link, { cards, notes, bands }: Layout) {
  const span = to.column - from.card.column;
  const [leaves, arrives] = [from.y + ANCHOR, to.y + ANCHOR];
  const gap = to.y - from.card.y - from.card.height;
  if (span === 0 && gap > 0 && gap < 20) return `M${to.x + ANCHOR + 3},${to.y - gap} v${gap}`;
  if (span === 0 || (span < 0 && from.node.round !== to.head.round)) {
    // Down a column, or back to an earlier stage in the gap above the round that it leads to.
    const [side, back] = [from.x - LANE, to.x - LANE];
    const channel = (bands.find(({ round }) => round === to.head.round)?.y ?? 0) - CLEARANCE;
    const turns = span === 0 ? [] : [side, back].map((x): Point => [x, channel]);
    return rounded([[from.x, leaves], [side, leaves], ...turns, [back, arrives], [to.x, arrives]]);
  }

  // An agent that loops reads leftward. Those edges keep a little lower, and to a lane of their own.
  const isLeftward = span < 0;
  const start: Point = isLeftward ? [from.x, leaves + CLEARANCE] : [from.x + from.width, leaves];
  const end: Point = isLeftward ? [to.x + to.width, arrives + CLEARANCE] : [to.x, arrives];
  const [out, back] = isLeftward
    ? [start[0] - GUTTER + LANE, end[0] + LANE]
    : [start[0] + GUTTER / 2, end[0] - GUTTER / 2];
  if (span === 1) return `M${start.join()} C${out},${start[1]} ${out},${end[1]} ${end.join()}`;

  const between = [...cards, ...notes].filter(({ x }) => x > Math.min(from.x, to.x) && x < Math.max(from.x, to.x));
  const isFree = (y: number) => between.every((box) => y <= box.y - CLEARANCE || y >= box.y + box.height + CLEARANCE);
  const [channel = start[1]] = [start[1], ...between.map(({ y, height }) => y + height + CLEARANCE)]
    .filter(isFree)
    .sort((a, b) => Math.abs(a - start[1]) - Math.abs(b - start[1]));
  return rounded([start, [out, start[1]], [out, channel], [back, channel], [back, end[1]], end]);
}

function rounded(corners: Point[]) {
  const distance = (a: Point, b: Point) => Math.hypot(a[0] - b[0], a[1] - b[1]);
  const points = corners.filter((point, index) => index === 0 || distance(point, corners[index - 1] ?? point) > 0);
  const toward = (from: Point, to: Point) => {
    const share = Math.min(7 / distance(from, to), 0.5);
    return `${from[0] + (to[0] - from[0]) * share},${from[1] + (to[1] - from[1]) * share}`;
  };
  const steps = points.map((point, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    if (!before) return `M${point.join()}`;
    return after ? `L${toward(point, before)} Q${point.join()} ${toward(point, after)}` : `L${point.join()}`;
  });
  return steps.join(' ');
}
