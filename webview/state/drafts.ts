// Pending edits, and undo. A run file only grows, so undoing a recompute is going back to where it began.
import { getProperty } from 'dot-prop';
import { differences } from '../../src/graph/difference';
import type { Draft } from '../../src/protocol';

export const NO_DRAFT: Draft = { edits: [], release: [] };

export const isEmpty = ({ edits, release }: Draft) => edits.length + release.length === 0;

const isWithin = (path: string, outer: string) => `${path}.`.startsWith(`${outer}.`);

/** The draft with one more setting. Setting a field back to what the node holds takes its edit away. */
export function withSetting(draft: Draft, node: { ref: string; value?: unknown }, path: string, value: unknown): Draft {
  const others = draft.edits.filter((edit) => edit.node !== node.ref || !isWithin(edit.path, path));
  const isInsideEdit = others.some((edit) => edit.node === node.ref && isWithin(path, edit.path));
  const isOriginal = !isInsideEdit && differences(getProperty(node.value, path) ?? null, value).length === 0;
  return { ...draft, edits: isOriginal ? others : [...others, { node: node.ref, path, value }] };
}

export const withoutNode = ({ edits, release }: Draft, ref: string): Draft => ({
  edits: edits.filter(({ node }) => node !== ref),
  release: release.filter((node) => node !== ref),
});

/** A branch, and what was pending on it. */
export interface Moment {
  branch: string;
  draft: Draft;
}

export interface Timeline {
  past: Moment[];
  future: Moment[];
  /** The field that the last step typed in: more typing there is the same step. */
  typingIn?: string | undefined;
}

const MAX_STEPS = 200;

export function remember({ past, typingIn }: Timeline, now: Moment, field?: string): Timeline {
  const continues = field !== undefined && field === typingIn;
  return { past: continues ? past : [...past, now].slice(-MAX_STEPS), future: [], typingIn: field };
}

/** The moment one step back or forward, and the timeline from there. */
export function travel({ past, future }: Timeline, now: Moment, direction: 'undo' | 'redo') {
  const moment = (direction === 'undo' ? past : future).at(-1);
  const timeline: Timeline =
    direction === 'undo'
      ? { past: past.slice(0, -1), future: [...future, now] }
      : { past: [...past, now], future: future.slice(0, -1) };
  return moment && { moment, timeline };
}
