import type { Snapshot } from '../../src/protocol';
import { focusNode } from '../focus';
import { select } from '../state/actions';
import { getState, setState } from '../state/store';
import { annotate } from './actions';
import { hintsOf } from './hints';
import { offersFor } from './queue-actions';
import { selectionOf, useLabelStore } from './store';

const TYPED_IN = '.control, .annotate, input:not([type=range]), textarea';

/** A letter's case is Shift's alone, whatever Caps Lock says. On a layout without Latin letters, it goes by place. */
function keyOf({ key, code, shiftKey }: KeyboardEvent) {
  const letter = /^[a-z]$/i.test(key) ? key : /^\p{L}$/u.test(key) ? /^Key(.)$/.exec(code)?.[1] : undefined;
  return letter === undefined ? key : shiftKey ? letter.toUpperCase() : letter.toLowerCase();
}

/** Until one is chosen, the filmstrip picks. It is not there while another tab shows. */
const shownFrame = () =>
  getState().frame ?? Number(document.querySelector('.filmstrip [aria-selected=true]')?.id.replace('frame-', '') ?? 1);

function inEditor(key: string, place: Element) {
  if (key !== 'a') return undefined;
  if (place.closest('.filmstrip')) return () => annotate({ frame: shownFrame() });
  return place.closest('.graph, .viewer') ? () => annotate(selectionOf(getState())) : undefined;
}

function inQueue(snapshot: Snapshot, key: string, place: Element) {
  const { annotation, view } = snapshot;
  const { form, stage, busy } = useLabelStore.getState();
  // Enter still presses a button that was tabbed to.
  const isPress = key === 'Enter' && place.closest('button:not(.item, .box), vscode-button, summary');
  if (!annotation || form || isPress) return undefined;
  const [node] = [...hintsOf(view)].find(([, hint]) => hint === key) ?? [];
  const offer = Object.values(offersFor(snapshot, annotation, selectionOf(getState()), stage))
    .flat()
    .find((one) => one.key === key);
  const by = { ',': -1, '.': 1 }[key];
  const frame = by && view.frames.find(({ id }) => id === shownFrame() + by)?.id;
  const act = node
    ? () => (select(node), focusNode(node))
    : frame
      ? () => setState({ frame, dockTab: 'Frames' })
      : offer?.act;
  return act && busy ? () => undefined : act;
}

export function listenForLabelKeys() {
  const onKeyDown = (event: KeyboardEvent) => {
    const { snapshot } = getState();
    const { target, ctrlKey, metaKey, altKey, repeat } = event;
    if (!snapshot || !(target instanceof Element) || target.closest(TYPED_IN) || ctrlKey || metaKey || altKey) return;
    const key = keyOf(event);
    const act = snapshot.queue ? inQueue(snapshot, key, target) : inEditor(key, target);
    if (!act) return;
    event.preventDefault();
    event.stopPropagation();
    // A key that is held down must not label run after run.
    if (!repeat || ',.'.includes(key)) act();
  };
  document.addEventListener('keydown', onKeyDown, { capture: true });
}
