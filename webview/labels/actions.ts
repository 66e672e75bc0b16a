import type { Finding, Target } from '../../src/annotation/label';
import type { LabelView } from '../../src/annotation/view';
import { focusGraph } from '../focus';
import { host } from '../host';
import { attempt, select } from '../state/actions';
import { getState, setState, type Place } from '../state/store';
import { canLabel, labelsOn, likelyFor, rightValueOf, useLabelStore } from './store';

/** Whether the host did it. Keys are ignored meanwhile, so that none lands on a run that was not yet shown. */
export async function send(place: Place, request: () => unknown) {
  if (useLabelStore.getState().busy) return false;
  const busy = attempt(place, Promise.resolve(request()));
  useLabelStore.setState({ busy });
  await busy;
  // The next run shows before the reply comes, and may have a request of its own by now.
  if (useLabelStore.getState().busy === busy) useLabelStore.setState({ busy: undefined });
  return getState().problem === undefined;
}

export function requestFor(target: Target, finding: Finding) {
  const { snapshot, branch = '' } = getState();
  return { file: snapshot?.file ?? '', branch, target, finding: { ...finding, blind: snapshot?.annotation?.blind } };
}

/** A proposal as the annotator's own finding. Its evidence stays with the program that found it. */
export const adopted = ({ id, finding }: LabelView): Finding => ({ ...finding, evidence: undefined, basedOn: id });

/** Opens the form on the annotator's own label, on `start`, or on a likely one. */
export function annotate(target: Target, start?: Finding) {
  const state = getState();
  const { snapshot } = state;
  if (!snapshot?.annotation || !canLabel(snapshot)) return;
  const { annotation } = snapshot;
  const hasFirst = annotation.labels.some(
    (label) => label.mine && label.target && label.finding.verdict === 'first-error',
  );
  const fresh: Finding = {
    verdict: hasFirst ? 'consequence' : 'first-error',
    stage: likelyFor(annotation, target)[0] ?? null,
    category: null,
  };
  const finding = start ?? labelsOn(annotation, target).find(({ mine }) => mine)?.finding ?? fresh;
  const rightValue = rightValueOf(state, target) ?? finding.rightValue;
  useLabelStore.setState({ form: { target, finding: { ...finding, rightValue }, touched: false } });
  showInspector();
}

export function showInspector() {
  if (document.querySelector('.app.narrow')) setState({ dockTab: 'Inspector' });
}

export function closeForm() {
  useLabelStore.setState({ form: undefined });
  focusGraph();
}

export async function save(target: Target, finding: Finding) {
  if (await send('inspector', () => host.label(requestFor(target, finding)))) closeForm();
}

export async function withdraw({ id }: LabelView) {
  if (await send('inspector', () => host.withdrawLabel({ id }))) closeForm();
}

/** Selects what a label is on. */
export function goTo({ node, frame, box }: Target) {
  const found = getState().snapshot?.boxes.find(
    (one) => one.record === node && one.frame_id === frame && one.box.join() === box?.join(),
  );
  select(node, frame === undefined ? {} : { frame, box: found, dockTab: 'Frames' });
}
