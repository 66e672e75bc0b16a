import type { Node, NodeProps } from '@xyflow/react';
import { createContext, memo, use } from 'react';
import { count } from '../../src/text';
import { Icon } from '../controls';
import { NodeTags } from '../labels/tags';
import { classes } from '../names';
import { select, toggleParts } from '../state/actions';
import { useStore } from '../state/store';
import type { Card, Item } from './layout';
import { iconOf, markOf, MARKS, type Mark } from './marks';
import { wrappable } from './text';
import { asideOf, isPassedCheck, rowNameOf, titleOf } from './wording';

/** What the selection, a search, a preview or the debugger does to the picture. All refs are those of items. */
export interface Emphasis {
  selected?: string | undefined;
  cursor?: string | undefined;
  /** The one item that Tab stops at. */
  tabStop?: string | undefined;
  /** When set, the other items recede. */
  lit?: Set<string> | undefined;
  /** After the debugger's position. */
  ahead?: Set<string> | undefined;
  /** When set, these are shown instead of the nodes' states. */
  marks?: Map<string, Mark> | undefined;
}

const RERUN_STATES: Mark[] = ['recomputed', 'reused', 'will', 'may', 'kept'];

export const EmphasisContext = createContext<Emphasis>({});

export type CardNode = Node<{ card: Card }, 'card'>;

const isUnfolded = ({ items, head }: Card) => items.some(({ node }) => node.parent === head.ref);

export function CardView({ data: { card } }: NodeProps<CardNode>) {
  const { marks, lit, ahead, selected, cursor, tabStop } = use(EmphasisContext);
  const { head, items } = card;
  const markFor = ({ node }: Pick<Item, 'node'>) => (marks ? marks.get(node.ref) : markOf(node));
  const mark = markFor({ node: head });
  const has = (refs: Set<string> | undefined) => items.some(({ node }) => refs?.has(node.ref));
  const emphasis = lit && (has(lit) ? 'lit' : 'unlit');
  return (
    <div className={classes('card', head.kind, head.tone, mark, emphasis, ahead?.has(head.ref) && 'ahead')}>
      {items.map((item) => {
        const { ref } = item.node;
        return (
          <ItemView
            key={ref}
            item={item}
            mark={markFor(item)}
            inherited={mark}
            light={lit && (lit.has(ref) ? 'lit' : 'unlit')}
            isAhead={ahead?.has(ref)}
            isSelected={ref === selected}
            isCursor={ref === cursor}
            isTabStop={ref === tabStop}
          />
        );
      })}
      {card.parts > 0 && (
        // For the mouse. The keyboard and screen readers have the head itself.
        <span
          className="fold"
          title={`${isUnfolded(card) ? 'Fold' : 'Unfold'} its ${count(card.parts, 'part')} (Space)`}
          aria-hidden
          onClick={() => toggleParts(head.ref)}
        >
          <Icon name={isUnfolded(card) ? 'chevron-down' : 'chevron-right'} />
        </span>
      )}
    </div>
  );
}

interface ItemProps extends Record<'isSelected' | 'isCursor' | 'isTabStop', boolean> {
  item: Item;
  mark: Mark | undefined;
  /** Its card's. */
  inherited: Mark | undefined;
  light: 'lit' | 'unlit' | undefined;
  isAhead: boolean | undefined;
}

/** Told its own share of the emphasis, so that a click draws only the items that it changes. */
const ItemView = memo(({ item, mark, inherited, light, isAhead, isSelected, isCursor, isTabStop }: ItemProps) => {
  const { node, card, lines, height } = item;
  const { ref, tone } = node;
  const progress = useStore((state) => state.progress[ref]);
  const isHead = node === card.head;
  const summary = node.error ?? progress?.message ?? node.summary;
  // A part that only shares its whole's fate needs no badge of its own.
  const isOwnMark = isHead || (mark !== inherited && !(inherited && mark && RERUN_STATES.includes(mark)));
  const spoken = [
    `${node.id}, round ${node.round}`,
    tone && { good: 'fine', doubt: 'in doubt', bad: 'at fault' }[tone],
    !isOwnMark && mark && MARKS[mark].text,
    isCursor && 'the debugger is here',
  ];
  return (
    <button
      type="button"
      data-ref={ref}
      className={classes('item', isHead ? 'head' : 'row', isCursor && 'cursor', light, isAhead && 'ahead')}
      style={{ height }}
      tabIndex={isTabStop ? 0 : -1}
      aria-pressed={isSelected}
      aria-expanded={isHead && card.parts > 0 ? isUnfolded(card) : undefined}
      title={summary}
      onClick={() => select(ref)}
    >
      {isCursor && <Icon name="debug-stackframe" className="pointer" />}
      <Icon name={iconOf(node)} className={tone} />
      {isHead && <span className="name">{titleOf(node)}</span>}
      <span className={lines === 0 ? 'aside' : 'summary'} style={{ WebkitLineClamp: lines || undefined }}>
        {!isHead && <span className="name">{rowNameOf(node)} </span>}
        <span>{isPassedCheck(node) ? asideOf(node) : wrappable(summary)}</span>
      </span>
      {mark && isOwnMark && <MarkBadge mark={mark} />}
      <NodeTags node={ref} />
      <span className="unseen">({spoken.filter(Boolean).join(', ')})</span>
      {progress?.fraction !== undefined && <span className="bar" style={{ width: `${100 * progress.fraction}%` }} />}
    </button>
  );
});

export function MarkBadge({ mark }: { mark: Mark }) {
  return (
    <span className={`mark ${mark}`}>
      <Icon name={MARKS[mark].icon} />
      {MARKS[mark].text}
    </span>
  );
}
