// Keeps the store in step with the host: what the host tells, and what must be asked again when the state changes.
import type { Marks, Snapshot, WebviewSide } from '../../src/protocol';
import { reasonOf } from '../channel';
import { host, listeners } from '../host';
import { selecting } from './actions';
import { isEmpty, NO_DRAFT, remember } from './drafts';
import { draftOf, getState, isLocked, setState, useStore, type Answer, type State } from './store';

function following(state: State, { node, cursor }: Marks): Partial<State> {
  return node === state.selected ? { cursor } : { ...selecting(state, node), cursor };
}

/** A branch that has just been made from the shown one is a step that can be undone. */
function arriving(state: State, { view }: Snapshot): Partial<State> {
  const { snapshot, branch, drafts, timeline, recomputing } = state;
  const isShown = ({ id }: { id: string }) => id === view.branch.id;
  const isNew = snapshot && !snapshot.view.branches.some(isShown) && view.branches.some(isShown);
  if (!isNew || branch !== view.branch.parent) return {};
  return {
    timeline: remember(timeline, { branch, draft: draftOf(state) }),
    drafts: recomputing === branch ? { ...drafts, [branch]: NO_DRAFT } : drafts,
  };
}

/** A queue shows run after run in one page, and a file can be replaced. Only the panes stay as they were. */
const ANOTHER_RUN: Partial<State> = {
  snapshot: undefined,
  rival: undefined,
  progress: {},
  drafts: {},
  timeline: { past: [], future: [] },
  folded: [],
  unfolded: [],
  selected: undefined,
  box: undefined,
  sketch: undefined,
  frame: undefined,
  viewport: undefined,
  problem: undefined,
};

const told: WebviewSide = {
  caughtUp: () => new Promise((drawn) => setTimeout(drawn)),
  show(snapshot, marks) {
    const { nodes, branch } = snapshot.view;
    const old = getState();
    const shown = { snapshot, run: snapshot.run, branch: branch.id, failure: undefined };
    // An evaluation's methods are branches of one file.
    if (snapshot.queue && (snapshot.file !== old.snapshot?.file || branch.id !== old.branch))
      return setState({ ...ANOTHER_RUN, ...shown });
    const before = snapshot.run === (old.run ?? snapshot.run) ? old : { ...old, ...ANOTHER_RUN };
    const isRunning = (ref: string) => nodes.some((node) => node.ref === ref && node.state === 'running');
    const state = {
      ...before,
      ...arriving(before, snapshot),
      ...shown,
      progress: Object.fromEntries(Object.entries(before.progress).filter(([ref]) => isRunning(ref))),
    };
    // A snapshot may have set out before the user's last click, so only a new branch takes the host's selection.
    const isSameBranch = before.snapshot !== undefined && before.branch === branch.id;
    setState(isSameBranch ? state : { ...state, ...following(state, marks) });
  },
  fail: ({ message }) => setState({ failure: message }),
  follow: (marks) => setState((state) => following(state, marks)),
  progress(report) {
    const { node = '' } = report;
    setState(({ progress }) => ({
      progress: { ...progress, [node]: { ...report, boxes: [...(progress[node]?.boxes ?? []), ...report.boxes] } },
    }));
  },
  compareWith: (rival) => setState({ rival, comparison: undefined, dockTab: 'Compare' }),
  showSpace: () => setState({ dockTab: '3D' }),
};

export const answerOf = <T>(request: Promise<T>): Promise<Answer<T>> =>
  request.then(
    (value) => ({ value }),
    (failure: unknown) => ({ error: reasonOf(failure) }),
  );

async function refreshPreview(state: State) {
  const { branch = '' } = state;
  const draft = draftOf(state);
  if (isEmpty(draft) || !state.snapshot?.trusted) return setState({ preview: undefined });
  const answer = await answerOf(host.preview({ branch, ...draft }));
  if (draftOf(getState()) === draft) setState({ preview: { ...answer, draft } });
}

let isRehearsing = false;

/** One at a time, and then for the newest draft: a held arrow key makes drafts faster than they are played. */
async function refreshRehearsal(state: State) {
  const { branch = '', snapshot } = state;
  const draft = draftOf(state);
  if (isEmpty(draft) || isLocked(state)) return setState({ rehearsal: undefined });
  if (isRehearsing) return;
  isRehearsing = true;
  // What is wrong with a draft, the preview says.
  const { value } = await answerOf(host.rehearse({ branch, ...draft }));
  isRehearsing = false;
  const now = getState();
  setState({ rehearsal: value && { ...value, branch } });
  if (draftOf(now) !== draft || now.snapshot !== snapshot) await refreshRehearsal(now);
}

async function refreshComparison({ branch = '', rival }: State) {
  const comparison = rival && (await answerOf(host.compare({ branch, rival })));
  if (getState().rival === rival) setState({ comparison });
}

function keepDrafts({ run = '', drafts }: State) {
  const pending = Object.entries(drafts).filter(([, draft]) => !isEmpty(draft));
  void host.keepDrafts({ run, drafts: Object.fromEntries(pending) });
}

/** Those that were pending when the run's tab was last closed. */
async function restoreDrafts() {
  const kept = await host.keptDrafts({});
  setState(({ run, drafts }) => (kept && kept.run === run ? { drafts: { ...kept.drafts, ...drafts } } : {}));
}

export function startSync() {
  Object.assign(listeners, told);
  useStore.subscribe((state, before) => {
    // In a queue, a draft is a label's right value, and is never computed.
    if (!state.snapshot || state.snapshot.queue) return;
    if (!state.snapshot.exported) {
      if (!before.snapshot) void restoreDrafts();
      else if (state.drafts !== before.drafts) keepDrafts(state);
    }
    const isNewSnapshot = state.snapshot !== before.snapshot;
    if (isNewSnapshot || draftOf(state) !== draftOf(before)) {
      void refreshPreview(state);
      void refreshRehearsal(state);
    }
    if (isNewSnapshot || state.rival !== before.rival) void refreshComparison(state);
  });
  const { branch, selected } = getState();
  void host.ready({ branch, node: selected });
}
