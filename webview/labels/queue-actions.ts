// What the queue offers now. The keys and the buttons that show them are both made from this one list.
import type { Finding, Target } from '../../src/annotation/label';
import type { Annotation } from '../../src/annotation/view';
import { describeFault, describeTarget } from '../../src/annotation/wording';
import type { HostSide, Snapshot } from '../../src/protocol';
import { focusGraph, focusOn } from '../focus';
import { host } from '../host';
import { getState } from '../state/store';
import { adopted, requestFor, send } from './actions';
import { labelsOn, likelyFor, proposalsIn, rightValueOf, useLabelStore } from './store';

export interface Offer {
  /** As `KeyboardEvent.key` has it; a capital is the letter with Shift. */
  key: string | undefined;
  title: string;
  /** Undefined while it cannot be done. */
  act: (() => void) | undefined;
  chosen?: boolean;
}

async function conclude({ taxonomy }: Annotation, target: Target, said: Finding) {
  const state = getState();
  const before = labelsOn(state.snapshot?.annotation, target).find(({ mine }) => mine)?.finding;
  const finding = { ...before, ...said };
  finding.note = useLabelStore.getState().note?.trim() || finding.note;
  finding.rightValue = rightValueOf(state, target) ?? finding.rightValue;
  if (!(await send('header', () => host.conclude(requestFor(target, finding))))) return;
  const what =
    finding.verdict === 'unsure' ? 'unsure' : `${describeTarget(target)}, ${describeFault(taxonomy, finding)}`;
  useLabelStore.setState({ last: `Saved: ${what}`, note: undefined });
  focusGraph();
}

export async function steer(action: Parameters<HostSide['steer']>[0]['action']) {
  if (!(await send('header', () => host.steer({ action }))) || action === 'report') return;
  useLabelStore.setState({ last: action === 'undo' ? 'Undone' : undefined });
  focusGraph();
}

export function offersFor({ queue }: Snapshot, annotation: Annotation, target: Target, chosen: string | undefined) {
  const { stages } = annotation.taxonomy;
  // With nothing selected, a stray digit must not blame the answer key.
  const likely = target.node === undefined ? [] : likelyFor(annotation, target);
  const inPlay = (chosen === undefined ? likely : [chosen]).flatMap((id) => stages.filter((stage) => stage.id === id));
  const [stage] = inPlay;
  const blame = (id: string, category: string | null) => () =>
    void conclude(annotation, target, { verdict: 'first-error', stage: id, category });
  const proposal = proposalsIn(annotation).findLast(({ finding }) => finding.verdict === 'first-error');
  const { position = 0, done = [], canUndo = false } = queue ?? {};
  const when = (able: boolean, act: () => unknown) => (able ? () => void act() : undefined);

  const categories = inPlay.flatMap((owner) =>
    owner.categories.map(({ id, title }) => ({
      title: owner === stage ? title : `${owner.title}: ${title}`,
      act: blame(owner.id, id),
    })),
  );
  return {
    stages: stages.map(({ id, key, title }): Offer => ({
      key,
      title,
      chosen: id === stage?.id,
      act: () => useLabelStore.setState({ stage: id }),
    })),
    categories: [
      ...categories.map((offer, index): Offer => ({ ...offer, key: index < 9 ? String(index + 1) : undefined })),
      ...(stage ? [{ key: 'Enter', title: 'No category', act: blame(stage.id, null) }] : []),
    ],
    others: [
      ...(proposal?.target
        ? [
            {
              key: 'y',
              title: 'Accept the proposal',
              act: () => void conclude(annotation, proposal.target ?? {}, adopted(proposal)),
            },
          ]
        : []),
      {
        key: 'u',
        title: 'Unsure',
        act: () => void conclude(annotation, target, { verdict: 'unsure', stage: stage?.id ?? null, category: null }),
      },
      { key: 'z', title: 'Undo', act: when(canUndo, () => steer('undo')) },
      { key: 'PageUp', title: 'Back', act: when(position > 0, () => steer('previous')) },
      { key: 'PageDown', title: 'Skip', act: when(position < done.length - 1, () => steer('next')) },
      { key: '/', title: 'Note', act: () => focusOn('.queue-note > *') },
    ] satisfies Offer[],
  };
}
