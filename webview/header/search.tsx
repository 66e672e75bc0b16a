import type { KeyboardEvent } from 'react';
import type { NodeView } from '../../src/runs/view';
import { count } from '../../src/text';
import { TextInput } from '../controls';
import { focusGraph } from '../focus';
import { matching } from '../graph/navigation';
import { select } from '../state/actions';
import { setState, useStore } from '../state/store';

export function Search({ nodes }: { nodes: NodeView[] }) {
  const search = useStore((state) => state.search);
  const found = matching(nodes, search);
  const at = useStore(({ selected }) => found.findIndex(({ ref }) => ref === selected));

  function onKeyDown({ key, shiftKey }: KeyboardEvent) {
    const next = found.at(shiftKey ? Math.max(at, 0) - 1 : (at + 1) % found.length);
    if (key === 'Enter' && next) select(next.ref);
    if (key !== 'Escape') return;
    setState({ search: '' });
    focusGraph();
  }

  return (
    <div className="search" role="search" onKeyDown={onKeyDown}>
      <span className="quiet" aria-live="polite">
        {search.trim() && (at < 0 ? count(found.length, 'match', 'matches') : `${at + 1} of ${found.length}`)}
      </span>
      <TextInput
        label="Search nodes"
        placeholder="Search nodes"
        icon="search"
        value={search}
        onChange={(text) => setState({ search: text })}
      />
    </div>
  );
}
