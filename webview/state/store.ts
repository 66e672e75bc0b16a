import type { Viewport } from '@xyflow/react';
import { create } from 'zustand';
import type { Box } from '../../src/operations/detection/record';
import type { Draft, FrameBox, NodeProgress, Rival, Snapshot } from '../../src/protocol';
import type { Comparison } from '../../src/runs/compare';
import type { Preview } from '../../src/runs/preview';
import type { Rehearsal } from '../../src/runs/rehearse';
import { vscode } from '../channel';
import { NO_DRAFT, type Timeline } from './drafts';

export type DockTab = 'Inspector' | 'Frames' | '3D' | 'Verdicts' | 'Labels' | 'Compare';
export type InspectorTab = 'Value' | 'Request' | 'Reply' | 'Why' | 'Diff';
/** Where the user acted, and so where a failure is shown. */
export type Place = 'header' | 'inspector' | 'pending';

/** What a reload restores. */
interface Kept {
  run?: string | undefined;
  branch?: string | undefined;
  selected?: string | undefined;
  /** By branch. */
  drafts: Record<string, Draft>;
  timeline: Timeline;
  rival?: Rival | undefined;
  frame?: number | undefined;
  threshold: number;
  /** Rounds. */
  folded: number[];
  /** The refs of the nodes whose parts are shown. */
  unfolded: string[];
  /** Where the user has moved the graph. Without it, or in a pane of another width, the graph fits the pane. */
  viewport?: (Viewport & { paneWidth: number }) | undefined;
  dockTab: DockTab;
  inspectorTab: InspectorTab;
  dockHeight?: number;
  inspectorWidth?: number;
}

export interface Answer<T> {
  value?: T | undefined;
  error?: string | undefined;
}

export interface State extends Kept {
  snapshot?: Snapshot | undefined;
  /** Why the file cannot be shown. */
  failure?: string | undefined;
  cursor?: string | undefined;
  search: string;
  /** The answer for `draft`, which lags the pending one while a newer answer is on its way. */
  preview?: (Answer<Preview> & { draft: Draft }) | undefined;
  /** What the pending edits of `branch` lead to, as far as that is known for free. It lags in the same way. */
  rehearsal?: (Rehearsal & { branch: string }) | undefined;
  comparison?: Answer<Comparison> | undefined;
  /** By the ref of a running node, with all the boxes that it has reported. */
  progress: Record<string, NodeProgress>;
  /** The box that was clicked, which the inspector opens. */
  box?: FrameBox | undefined;
  /** A box that was drawn and has no name yet. */
  sketch?: { frame: number; box: Box } | undefined;
  /** The form should take the focus once it is there. */
  wantsForm?: boolean;
  /** The branch whose draft is being recomputed. */
  recomputing?: string | undefined;
  problem?: { place: Place; message: string } | undefined;
}

/** Raise it when `Kept` changes shape, so that an older release's state is dropped. */
const VERSION = 1;
const saved = vscode.getState() as { version: number; kept: Kept } | undefined;

export const useStore = create<State>(() => ({
  drafts: {},
  timeline: { past: [], future: [] },
  threshold: 0,
  folded: [],
  unfolded: [],
  dockTab: 'Frames',
  inspectorTab: 'Value',
  ...(saved?.version === VERSION ? saved.kept : {}),
  search: '',
  progress: {},
}));

const KEPT = [
  ...([
    'run',
    'branch',
    'selected',
    'drafts',
    'timeline',
    'rival',
    'frame',
    'threshold',
    'folded',
    'unfolded',
  ] as const),
  ...(['viewport', 'dockTab', 'inspectorTab', 'dockHeight', 'inspectorWidth'] as const),
] satisfies (keyof Kept)[];

useStore.subscribe((state) => {
  const kept = Object.fromEntries(KEPT.map((name) => [name, state[name]]));
  vscode.setState({ version: VERSION, kept });
});

export const { getState, setState } = useStore;

export const draftOf = ({ drafts, branch = '' }: State) =>
  (Object.hasOwn(drafts, branch) && drafts[branch]) || NO_DRAFT;

/** Nothing may be changed: the workspace is untrusted, or the run is being written. */
export const isLocked = ({ snapshot, recomputing }: State) =>
  !snapshot?.trusted ||
  snapshot.working ||
  recomputing !== undefined ||
  snapshot.view.branches.some(({ status }) => status === 'RUNNING');
