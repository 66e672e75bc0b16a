import { focusGraph, focusOn } from './focus';
import { recompute, step } from './state/actions';
import { setState } from './state/store';

const IS_MAC = navigator.userAgent.includes('Mac');
export const MODIFIER = IS_MAC ? '⌘' : 'Ctrl+';

const WITH_MODIFIER: Partial<Record<string, (event: KeyboardEvent) => void>> = {
  z: ({ shiftKey }) => step(shiftKey ? 'redo' : 'undo'),
  y: () => step('redo'),
  f: () => focusOn('.search > :last-child'),
  enter: () => void recompute(),
};

/** The keys that work anywhere in the page. */
export function listenForKeys() {
  document.addEventListener('keydown', (event) => {
    const key = event.key.toLowerCase();
    const isChord = (IS_MAC ? event.metaKey : event.ctrlKey) && !event.altKey && (!event.shiftKey || key === 'z');
    const isAdrift = event.target === document.body && key.startsWith('arrow');
    const action = isChord ? WITH_MODIFIER[key] : isAdrift ? focusGraph : undefined;
    if (!action) return;
    event.preventDefault();
    // VS Code listens on the window, and would run its own command too.
    event.stopPropagation();
    action(event);
  });
}

/** Shows the selected node's form, whose first field then takes the focus. */
export function openForm(isNarrow: boolean) {
  setState({ inspectorTab: 'Value', wantsForm: true, ...(isNarrow && { dockTab: 'Inspector' }) });
}
