// The edges of the graph. Every one is a real read; those that say nothing new wait until an end is selected.
import type { NodeView } from '../../src/runs/view';
import type { Card, Item, Layout } from './layout';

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
