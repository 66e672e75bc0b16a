import { useMemo } from 'react';
import type { NodeView } from '../../src/runs/view';
import { isEmpty } from '../state/drafts';
import { draftOf, useStore } from '../state/store';
import type { Emphasis } from './card';
import type { Layout } from './layout';
import { lineageOf } from './links';
import { comparisonMarks, previewMarks } from './marks';
import { matching } from './navigation';

export function useEmphasis(nodes: NodeView[], layout: Layout): Emphasis {
  const selected = useStore((state) => state.selected);
  const cursor = useStore((state) => state.cursor);
  const search = useStore((state) => state.search);
  const draft = useStore(draftOf);
  const forecast = useStore((state) => state.preview?.value);
  const comparison = useStore((state) => (state.dockTab === 'Compare' ? state.comparison?.value : undefined));

  return useMemo(() => {
    const itemOf = (ref = '') => layout.items.get(ref)?.node.ref;
    const itemsOf = (refs: Iterable<string>) => new Set([...refs].flatMap((ref) => itemOf(ref) ?? []));
    const marks = isEmpty(draft)
      ? comparison && comparisonMarks(layout, comparison)
      : previewMarks(layout, draft, forecast);
    const found = search.trim() ? matching(nodes, search).map(({ ref }) => ref) : undefined;
    const lit = found ?? (selected && itemOf(selected) && !marks ? lineageOf(nodes, selected) : undefined);
    const at = nodes.findIndex(({ ref }) => ref === cursor);
    const reached = itemsOf(nodes.filter(({ from }, index) => index <= at || from === cursor).map(({ ref }) => ref));
    return {
      selected: itemOf(selected),
      cursor: itemOf(cursor),
      tabStop: itemOf(selected) ?? layout.cards[0]?.head.ref,
      lit: lit && itemsOf(lit),
      ahead: at < 0 ? undefined : new Set([...itemsOf(layout.items.keys())].filter((ref) => !reached.has(ref))),
      marks,
    };
  }, [nodes, layout, selected, cursor, search, draft, forecast, comparison]);
}
