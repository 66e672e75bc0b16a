// What the user can do.
import type { Command, Draft, FrameBox } from '../../src/protocol';
import type { NodeView } from '../../src/runs/view';
import { reasonOf } from '../channel';
import { focusGraph } from '../focus';
import { frameOf } from '../frames/sightings';
import { host } from '../host';
import { isEmpty, remember, travel, withSetting } from './drafts';
import { draftOf, getState, isLocked, setState, type Place, type State } from './store';

/** Shows a request's failure at `place`. */
export async function attempt(place: Place, request: Promise<unknown>) {
  setState({ problem: undefined });
  await request.catch((failure: unknown) => setState({ problem: { place, message: reasonOf(failure) } }));
}

/** The state with `ref` selected: its round is open, and its frame is shown. */
export function selecting({ snapshot, frame, folded }: State, ref: string | undefined): Partial<State> {
  const node = snapshot?.view.nodes.find((other) => other.ref === ref);
  if (!snapshot || !node) return { selected: ref, box: undefined };
  return {
    selected: ref,
    box: undefined,
    frame: frameOf(node, snapshot.view.nodes, snapshot.boxes) ?? frame,
    folded: folded.includes(node.round) ? folded.filter((round) => round !== node.round) : folded,
  };
}

export function select(ref: string | undefined, also: Partial<State> = {}) {
  setState((state) => ({ ...selecting(state, ref), problem: undefined, ...also }));
  void host.select({ node: ref });
}

export const selectBox = (box: FrameBox) => select(box.record, { box, frame: box.frame_id, inspectorTab: 'Value' });

export const showBranch = (branch: string) => void attempt('header', host.showBranch({ branch }));

export function runCommand(place: Place, command: Command, node?: string) {
  void attempt(place, host.command({ command, branch: getState().branch, node }));
}

export function changeDraft(change: (draft: Draft) => Draft, field?: string) {
  setState((state) => {
    const { branch = '', drafts, timeline } = state;
    const draft = draftOf(state);
    return {
      drafts: { ...drafts, [branch]: change(draft) },
      timeline: remember(timeline, { branch, draft }, field),
      problem: undefined,
    };
  });
}

export function edit(node: NodeView, path: string, value: unknown, typed = false) {
  changeDraft((draft) => withSetting(draft, node, path, value), typed ? `${node.ref} ${path}` : undefined);
}

export const release = (ref: string) =>
  changeDraft((draft) => ({ ...draft, release: [...new Set([...draft.release, ref])] }));

export function step(direction: 'undo' | 'redo') {
  const state = getState();
  const { branch = '', drafts } = state;
  const next = travel(state.timeline, { branch, draft: draftOf(state) }, direction);
  if (!next || state.recomputing !== undefined) return;
  const { moment, timeline } = next;
  setState({ timeline, drafts: { ...drafts, [moment.branch]: moment.draft }, problem: undefined });
  if (moment.branch !== branch) showBranch(moment.branch);
}

export async function recompute() {
  const state = getState();
  const { branch = '' } = state;
  const draft = draftOf(state);
  const isRefused = state.preview?.draft === draft && state.preview.error !== undefined;
  if (isEmpty(draft) || isRefused || isLocked(state)) return;
  // The form and the button are about to go, and would take the focus with them.
  focusGraph();
  setState({ recomputing: branch });
  await attempt('pending', host.recompute({ branch, ...draft }));
  setState({ recomputing: undefined });
}

export function resume() {
  void attempt('header', host.recompute({ branch: getState().branch ?? '', edits: [], release: [] }));
}

const toggled = <T>(list: T[], item: T) =>
  list.includes(item) ? list.filter((other) => other !== item) : [...list, item];

export const toggleRound = (round: number) => setState(({ folded }) => ({ folded: toggled(folded, round) }));

export const toggleParts = (ref: string) => setState(({ unfolded }) => ({ unfolded: toggled(unfolded, ref) }));
