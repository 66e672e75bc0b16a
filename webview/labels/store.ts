import { create } from 'zustand';
import type { Finding, Target } from '../../src/annotation/label';
import type { Annotation, LabelView } from '../../src/annotation/view';
import type { Snapshot } from '../../src/protocol';
import { draftOf, useStore, type State } from '../state/store';

interface LabelState {
  /** The Annotate form, which takes the inspector's place while it is open. */
  form?: { target: Target; finding: Finding; touched: boolean } | undefined;
  /** In the queue: the stage that was chosen instead of the likeliest, and the note so far. */
  stage?: string | undefined;
  note?: string | undefined;
  /** The request about the shown run that is on its way to the host. */
  busy?: Promise<void> | undefined;
  /** What the queue did last, in words. */
  last?: string | undefined;
}

export const useLabelStore = create<LabelState>(() => ({}));

useStore.subscribe((state, before) => {
  const { form } = useLabelStore.getState();
  const isOtherRun =
    state.snapshot?.file !== before.snapshot?.file || state.run !== before.run || state.branch !== before.branch;
  const isOtherNode = state.selected !== before.selected || state.box !== before.box;
  if (isOtherRun) useLabelStore.setState({ form: undefined, stage: undefined, note: undefined, busy: undefined });
  // What has been filled in survives a look at other nodes.
  else if (isOtherNode) useLabelStore.setState({ form: form?.touched ? form : undefined, stage: undefined });
});

/** The chosen box, or else the selected node, or else the whole run. */
export function selectionOf({ box, selected, snapshot }: Pick<State, 'box' | 'selected' | 'snapshot'>): Target {
  if (!box) return { node: selected };
  // A box that has been dragged is labelled where the run put it.
  const own =
    snapshot?.boxes.filter(({ record, frame_id }) => record === box.record && frame_id === box.frame_id) ?? [];
  const recorded = own.find((one) => one.box.join() === box.box.join()) ?? own.find(({ index }) => index === box.index);
  return { node: box.record, frame: box.frame_id, box: (recorded ?? box).box };
}

export const useSelection = (snapshot: Snapshot) =>
  selectionOf({ snapshot, box: useStore((state) => state.box), selected: useStore((state) => state.selected) });

export const sameTarget = (a: Target, b: Target) =>
  a.node === b.node && a.frame === b.frame && a.box?.join() === b.box?.join();

export const labelsOn = (annotation: Annotation | undefined, target: Target) =>
  annotation?.labels.filter((label) => label.target && sameTarget(label.target, target)) ?? [];

export const likelyFor = ({ likely }: Annotation, { node, frame, box }: Target) =>
  box ? likely.box : node === undefined ? likely[frame === undefined ? 'run' : 'frame'] : (likely.nodes[node] ?? []);

export const canLabel = ({ annotation, trusted }: Snapshot) => trusted && annotation?.annotator !== undefined;

/** Labels by a program or a model that the annotator has neither accepted nor changed. */
export const proposalsIn = (annotation: Annotation | undefined): LabelView[] =>
  annotation?.labels.filter(
    ({ madeBy, id, target }) =>
      madeBy !== 'person' && target && !annotation.labels.some(({ mine, finding }) => mine && finding.basedOn === id),
  ) ?? [];

/** Edits that the user has made to a node say what it should have held. */
export function rightValueOf(state: State, { node }: Target) {
  const edits = draftOf(state).edits.filter((edit) => edit.node === node);
  return edits.length > 0 ? Object.fromEntries(edits.map(({ path, value }) => [path, value])) : undefined;
}
