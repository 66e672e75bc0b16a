// Stages are columns and rounds are bands. Cards are placed in the order that they began, so a run that grows adds
// to the picture and does not rearrange it.
import { groupBy, sum } from '../../src/lists';
import type { NodeView, RunView } from '../../src/runs/view';
import { listed } from '../../src/text';
import { shortName, words } from '../names';
import { wrap, type Measure } from './text';
import { isPassedCheck, rowNameOf } from './wording';

export interface Rectangle {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A node as it is drawn: the head of a card, or a row in the card of the node that it is a part of. */
export interface Item extends Rectangle {
  node: NodeView;
  /** Of its summary. A head with rows under it has its summary beside its name. */
  lines: number;
  card: Card;
}

export interface Card extends Rectangle {
  head: NodeView;
  column: number;
  items: Item[];
  /** How many nodes fold into its head. Unfolded, they are its last rows. */
  parts: number;
}

/** Says why a place is empty: its nodes were kept from an earlier round, or never ran. */
export interface Note extends Rectangle {
  icon: 'history' | 'circle-slash';
  text: string;
}

interface Band {
  round: number;
  y: number;
  height: number;
  folded: boolean;
}

export interface Layout {
  width: number;
  height: number;
  headings: { stage: string; x: number; width: number }[];
  bands: Band[];
  cards: Card[];
  notes: Note[];
  /** By ref. A node that is folded into another has that one's item. */
  items: Map<string, Item>;
}

export const GUTTER = 26;
const BAND_HEAD = 30;
const MARGIN = 14;
const HEADINGS = 26;
const GAP = 12;
export const LINE = 15;
const TITLE = 22;
const PADDING = 7;
const CARD_WIDTH = { least: 146, most: 240 };

export interface LayoutOptions {
  checkedStages: string[];
  /** Rounds. */
  folded: number[];
  /** The refs of the nodes whose parts are shown. */
  unfolded: string[];
  paneWidth: number;
  measure: Measure;
  /** Print has no tooltip to finish a summary in, so each gets the lines that it needs. */
  forPrint?: boolean;
}

export function layOut(view: RunView, options: LayoutOptions): Layout {
  const { checkedStages, folded, unfolded, paneWidth, measure } = options;
  const { nodes } = view;
  const stages = [...new Set([...view.stages, ...nodes.map(({ stage }) => stage)])];
  const recordStages = new Set(nodes.filter(({ kind }) => kind === 'record').map(({ stage }) => stage));
  // Records get a column before the rest of their stage. Room for one is always left, so its coming moves nothing.
  const columns = stages.flatMap((stage) => (recordStages.has(stage) ? [stage, stage] : [stage]));
  const room = Math.max(columns.length, stages.length + 1);
  const fitting = Math.floor((paneWidth - 2 * MARGIN + GUTTER) / room) - GUTTER;
  const width = Math.min(Math.max(fitting, CARD_WIDTH.least), CARD_WIDTH.most);
  const xOf = (column: number) => MARGIN + column * (width + GUTTER);
  const columnOf = ({ stage, kind }: NodeView) =>
    kind === 'record' ? columns.indexOf(stage) : columns.lastIndexOf(stage);

  const layout: Layout = {
    width: xOf(room) - GUTTER + MARGIN,
    height: HEADINGS,
    headings: stages.map((stage) => {
      const x = xOf(columns.indexOf(stage));
      return { stage, x, width: xOf(columns.lastIndexOf(stage)) + width - x };
    }),
    bands: [],
    cards: [],
    notes: [],
    items: new Map(),
  };

  const groups = cardsOf(nodes);
  for (const [round, inRound] of [...groupBy(groups, ({ head }) => head.round)].sort(([a], [b]) => a - b)) {
    const y = layout.height;
    const isFolded = folded.includes(round);
    const bottoms = columns.map(() => y + BAND_HEAD);
    const place = (column: number, height: number, level = 0): Rectangle => {
      const top = Math.max(bottoms[column] ?? 0, level);
      bottoms[column] = top + height + GAP;
      return { x: xOf(column), y: top, width, height };
    };

    for (const { head, rows, parts } of isFolded ? [] : inRound) {
      const column = columnOf(head);
      const sizes = [head, ...rows, ...(unfolded.includes(head.ref) ? parts : [])].map((node) => ({
        node,
        ...sizeOf(node, node === head, rows.length > 0, width, options),
      }));
      // Level with the record that it reads, in whatever order the readings begin.
      const source = head.reads.map((ref) => layout.items.get(ref)).find((item) => item?.node.kind === 'record');
      const level = source?.card.column === column - 1 ? source.y : 0;
      const card: Card = {
        ...place(column, sum(sizes.map(({ height }) => height)), level),
        head,
        column,
        items: [],
        parts: parts.length,
      };
      let top = card.y;
      for (const size of sizes) {
        const item = { ...size, x: card.x, y: top, width, card };
        card.items.push(item);
        layout.items.set(size.node.ref, item);
        top += size.height;
      }
      layout.cards.push(card);
    }

    for (const { beside, ...note } of isFolded ? [] : notesOf(view, checkedStages, round)) {
      const height = wrap(note.text, width - 34, 3, measure).length * LINE + PADDING;
      layout.notes.push({ ...note, ...place(columnOf(beside), height) });
    }
    layout.height = Math.max(...bottoms);
    layout.bands.push({ round, y, height: layout.height - y, folded: isFolded });
  }

  for (const { head, parts } of groups) {
    const item = layout.items.get(head.ref);
    for (const { ref } of parts) if (item && !layout.items.has(ref)) layout.items.set(ref, item);
  }
  return layout;
}

/** Each node that stands by itself, with the nodes that came from it and those that fold into it. */
function cardsOf(nodes: readonly NodeView[]) {
  const byRef = new Map(nodes.map((node) => [node.ref, node]));
  /** Parts may have parts. A parent comes after its parts, so this ends even in a damaged run. */
  const wholes = new Map<string, string>();
  for (const { ref, parent } of nodes.toReversed())
    if (parent !== undefined) wholes.set(ref, wholes.get(parent) ?? parent);
  const partsOf = groupBy(
    nodes.filter(({ ref }) => wholes.has(ref)),
    ({ ref }) => wholes.get(ref),
  );

  const cards = new Map<string, { head: NodeView; rows: NodeView[]; parts: NodeView[] }>();
  for (const node of nodes) {
    const { from = '', ref, stage, round } = node;
    const [source, whole] = [cards.get(from), wholes.get(ref) ?? ref];
    const parts = partsOf.get(whole) ?? [];
    if (whole === ref && source?.head.stage === stage && source.head.round === round && parts.length === 0)
      source.rows.push(node);
    else if (!cards.has(whole)) {
      // Until a whole has all its parts it does not exist, and one that is at work stands in for it.
      const head = byRef.get(whole);
      const standIn = parts.find(({ value }) => value === undefined) ?? node;
      cards.set(whole, { head: head ?? standIn, rows: [], parts: head ? parts : [] });
    }
  }
  return [...cards.values()];
}

function sizeOf(
  node: NodeView,
  isHead: boolean,
  hasRows: boolean,
  width: number,
  { measure, forPrint }: LayoutOptions,
) {
  const linesOf = (text: string, inset: number, most: number) =>
    wrap(text, width - inset, forPrint ? 10 : most, measure).length;
  if (!isHead) {
    // The dot makes up for the name being bold.
    const lines = linesOf(`${rowNameOf(node)}. ${node.summary}`, 32, node.parent ? 4 : 3);
    return { lines, height: lines * LINE + PADDING };
  }
  if (hasRows || isPassedCheck(node)) return { lines: 0, height: TITLE };
  // A record keeps one height from start to end, since others are already running under it.
  const lines = node.kind === 'record' && !forPrint ? 2 : linesOf(node.error ?? node.summary, 13, 4);
  return { lines, height: TITLE + lines * LINE + PADDING };
}

function notesOf({ nodes, checks, branch }: RunView, checkedStages: string[], round: number) {
  const kept = nodes.filter((node) => node.round < round && node.rounds.includes(round) && !node.parent);
  const notes = [...groupBy(kept, ({ stage, kind }) => `${stage} ${kind === 'record'}`).values()].flatMap((same) =>
    same.slice(0, 1).map((beside) => ({
      beside,
      icon: 'history' as const,
      text: `Kept: ${same.map((node) => (node.from ? shortName(node) : words(node.id))).join(', ')}`,
    })),
  );
  const own = checks.filter((check) => check.round === round);
  const skipped = checkedStages.filter((stage) => !own.some((check) => check.stage === stage));
  const beside = nodes.find(({ ref }) => ref === own[0]?.ref);
  const isOver = branch.result !== undefined || nodes.some((node) => node.round > round);
  if (!beside || !isOver || skipped.length === 0) return notes;
  return [...notes, { beside, icon: 'circle-slash' as const, text: `${listed(skipped)}: not run` }];
}
