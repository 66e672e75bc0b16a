// What the 3D view shows: the figures that nodes store, by coordinate frame, and how the selection lights them.
import type { Space } from '../../src/geometry/space';
import type { Shape } from '../../src/graph/figures';
import { groupBy } from '../../src/lists';
import type { NodeView } from '../../src/runs/view';
import { ancestryOf } from '../graph/links';

/** `own`: the selected node draws it. `lit`: that node rests on it. `faint`: it does not, and others are lit. */
export type Emphasis = 'own' | 'lit' | 'plain' | 'faint';

export interface Drawn {
  shape: Shape;
  /** The ref of the node that draws it. */
  node: string;
  emphasis: Emphasis;
}

export interface Scene extends Space {
  shapes: Drawn[];
}

export const STRENGTH: Record<Emphasis, number> = { own: 3, lit: 2, plain: 1, faint: 0 };

/** One for each coordinate frame. The first is the one that says most about the selection. */
export function scenesOf(nodes: readonly NodeView[], selected: string | undefined): Scene[] {
  const above = selected === undefined ? new Set<string>() : ancestryOf(nodes, selected);
  const shown = nodes.filter(({ ref, replaced }) => !replaced || above.has(ref));
  const figures = shown.flatMap(({ ref, figure }) => (figure ? [{ ...figure, ref }] : []));
  const isAnyLit = figures.some(({ ref, shapes }) => above.has(ref) && shapes.some(({ kind }) => kind !== 'camera'));
  const emphasisOf = (ref: string): Emphasis =>
    ref === selected ? 'own' : !isAnyLit ? 'plain' : above.has(ref) ? 'lit' : 'faint';

  const scenes = [...groupBy(figures, ({ coordinate_frame }) => coordinate_frame)].map(([name, same]): Scene => {
    // Several nodes may draw one thing. It belongs to the first, unless the selection rests on a later one.
    const shapes = new Map<string, Drawn>();
    for (const { ref, shapes: own } of same) {
      for (const shape of own) {
        const [key, emphasis] = [shape.kind === 'camera' ? `${shape.frame}` : JSON.stringify(shape), emphasisOf(ref)];
        const known = shapes.get(key);
        if (!known || STRENGTH[emphasis] > STRENGTH[known.emphasis]) shapes.set(key, { shape, node: ref, emphasis });
      }
    }
    return {
      coordinate_frame: name,
      units: same.every(({ units }) => units === 'meters') ? 'meters' : 'unscaled',
      gravity: same.find(({ gravity }) => gravity)?.gravity ?? null,
      cloud: same.find(({ cloud }) => cloud)?.cloud,
      camera_doubt: same.find(({ camera_doubt }) => camera_doubt)?.camera_doubt,
      shapes: [...shapes.values()],
    };
  });
  const interest = ({ shapes, cloud }: Scene) =>
    2 * shapes.reduce((most, { emphasis }) => Math.max(most, STRENGTH[emphasis]), 0) + (cloud ? 1 : 0);
  return scenes.sort((a, b) => interest(b) - interest(a));
}

/** The frames that saw a shape. */
export const framesOf = (shape: Shape) =>
  shape.kind === 'box' ? (shape.frames ?? []) : 'frame' in shape && shape.frame !== undefined ? [shape.frame] : [];
