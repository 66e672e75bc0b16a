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

  // What each card reaches in two steps or more.
  const distant = new Map<Card, Set<Card>>();
  for (const card of cards) {
    const direct = [...(sources.get(card) ?? [])];
    distant.set(card, new Set(direct.flatMap((one) => [...(sources.get(one) ?? []), ...(distant.get(one) ?? [])])));
  }

  return [...links.values()].map((link) => {
    const { from, to } = link;
    if (link.kind === 'fault') return link;
    const isShortcut = distant.get(to)?.has(from.card) ?? false;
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

/** An SVG path that runs through the gutters and between the cards. */
export function pathOf({ from, to }: Link, { cards, notes, bands }: Layout) {
  const start: Point = [from.x + from.width, from.y + ANCHOR];
  const end: Point = [to.x, to.y + ANCHOR];
  const [out, back] = [start[0] + GUTTER / 2, Math.max(end[0] - GUTTER / 2, CLEARANCE / 2)];
  const span = to.column - from.card.column;
  if (span === 1) return `M${start.join()} C${out},${start[1]} ${out},${end[1]} ${end.join()}`;

  const gap = to.y - from.card.y - from.card.height;
  if (span === 0 && gap > 0 && gap < 20) return `M${to.x + ANCHOR + 3},${to.y - gap} v${gap}`;
  if (span <= 0) {
    // Back to an earlier stage, in the gap above the round that it leads to.
    const channel = (bands.find(({ round }) => round === to.head.round)?.y ?? 0) - CLEARANCE;
    const side = from.x - GUTTER / 2;
    const turns: Point[] =
      span === 0
        ? []
        : [
            [side, channel],
            [back, channel],
          ];
    return rounded([[from.x, start[1]], [side, start[1]], ...turns, [back, end[1]], end]);
  }

  const between = [...cards, ...notes].filter(({ x }) => x > from.x && x < to.x);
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
