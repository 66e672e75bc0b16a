import type { Box } from '../../src/operations/detection/record';
import type { FrameBox } from '../../src/protocol';
import { focusOn } from '../focus';
import { host } from '../host';
import { edit, selectBox } from '../state/actions';
import { draftOf, getState, setState } from '../state/store';
import { answerOf } from '../state/sync';
import { detectionsOf, type Sought } from './box-edits';

const recordOf = ({ record }: FrameBox) => getState().snapshot?.view.nodes.find(({ ref }) => ref === record);

export const keyOf = ({ record, index }: FrameBox) => `${record} ${index}`;

/** `nudged`: it is one key press of several, which are undone together. */
export function moveBox(detection: FrameBox, box: Box, nudged = false) {
  const node = recordOf(detection);
  if (node) edit(node, `detections.${detection.index}.box`, box, nudged);
}

let isWarm = false;

/** The first rehearsal takes several times as long as later ones, so it is made during the first drag, and dropped. */
export function warmUp({ record, index }: FrameBox, box: Box) {
  if (isWarm) return;
  isWarm = true;
  const edits = [{ node: record, path: `detections.${index}.box`, value: box }];
  void answerOf(host.rehearse({ branch: getState().branch ?? '', edits, release: [] }));
}

export function deleteBox(detection: FrameBox) {
  const node = recordOf(detection);
  if (!node) return;
  focusOn('.viewer');
  edit(node, 'detections', detectionsOf(node, draftOf(getState())).toSpliced(detection.index, 1));
  setState({ box: undefined });
}

export function addBox({ node, object }: Sought, frame_id: number, box: Box) {
  const index = detectionsOf(node, draftOf(getState())).length;
  const detection = { frame_id, object, box, score: 1, detector: 'user' };
  const added = { ...detection, record: node.ref, index };
  edit(node, `detections.${index}`, detection);
  selectBox(added);
  setState({ sketch: undefined });
  requestAnimationFrame(() => focusOn(`[data-box="${CSS.escape(keyOf(added))}"]`));
}
