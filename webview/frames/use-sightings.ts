import { useMemo } from 'react';
import type { Snapshot } from '../../src/protocol';
import { draftOf, setState, useStore } from '../state/store';
import { boxesWith, soughtIn } from './box-edits';
import { lanesOf, marksOf } from './sightings';

const HUES = [45, 190, 325, 105, 265, 15, 160, 220];

/** The branch's boxes, with pending edits, and those that a detector at work has reported so far. */
function useBoxes({ view: { nodes }, boxes, prelude }: Snapshot) {
  const draft = useStore(draftOf);
  const progress = useStore((state) => state.progress);
  // Any other selection changes no box, and so draws no lane again.
  const revived = useStore(({ selected }) =>
    nodes.find(({ ref, kind, replaced }) => ref === selected && replaced && kind === 'record'),
  );
  return useMemo(() => {
    const hidden = new Set(nodes.filter((node) => node.replaced && node !== revived).map(({ ref }) => ref));
    const all = [...boxesWith(draft, nodes, boxes), ...Object.values(progress).flatMap((report) => report.boxes)];
    return prelude?.boxes ?? all.filter(({ record }) => !hidden.has(record));
  }, [nodes, boxes, prelude, draft, progress, revived]);
}

/** The shown frame and what is on it, and the colour that an object has wherever it is drawn. */
export function useSightings(snapshot: Snapshot) {
  const { frames, nodes } = snapshot.view;
  const threshold = useStore((state) => state.threshold);
  const selected = useStore((state) => nodes.find(({ ref }) => ref === state.selected));
  const all = useBoxes(snapshot);
  const boxes = useMemo(() => all.filter(({ score }) => score >= threshold), [all, threshold]);
  const lanes = useMemo(() => lanesOf(nodes, boxes), [nodes, boxes]);
  const sought = useMemo(() => soughtIn(nodes), [nodes]);
  const colourOf = useMemo(() => {
    const objects = [...new Set([...sought, ...lanes].map(({ object }) => object))];
    return (object: string) => {
      const hue = HUES[objects.indexOf(object) % HUES.length];
      return hue === undefined ? undefined : `hsl(${hue}, 90%, 62%)`;
    };
  }, [sought, lanes]);
  const id = useStore((state) => state.frame) ?? all[0]?.frame_id;
  const frame = frames.find((other) => other.id === id) ?? frames[0];
  return {
    frame,
    selected,
    lanes,
    sought,
    colourOf,
    inFrame: boxes.filter(({ frame_id }) => frame_id === frame?.id),
    marks: marksOf(selected, nodes).filter((mark) => mark.frame === frame?.id),
    stepFrame: (by: number) => {
      if (frame) setState({ frame: Math.min(Math.max(frame.id + by, 1), frames.length) });
    },
  };
}
export type Sightings = ReturnType<typeof useSightings>;
