import { useMemo } from 'react';
import type { Snapshot } from '../../src/protocol';
import { useStore, type State } from './store';

export const rehearsalOf = ({ rehearsal, branch }: State) => (rehearsal?.branch === branch ? rehearsal : undefined);

/** The snapshot with the words and shapes that the pending edits lead to. Values stay those of the branch. */
export function useRehearsed(snapshot: Snapshot): Snapshot {
  const changed = useStore((state) => rehearsalOf(state)?.changed);
  return useMemo(() => {
    if (!changed) return snapshot;
    const blank = { tone: undefined, frames: undefined, figure: undefined, marks: undefined };
    const nodes = snapshot.view.nodes.map((node) =>
      changed[node.ref] ? { ...node, ...blank, ...changed[node.ref] } : node,
    );
    return { ...snapshot, view: { ...snapshot.view, nodes } };
  }, [snapshot, changed]);
}
