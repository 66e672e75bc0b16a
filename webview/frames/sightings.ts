// What the run says of each frame.
import type { Mark } from '../../src/graph/figures';
import { groupBy } from '../../src/lists';
import type { FrameBox } from '../../src/protocol';
import type { NodeView } from '../../src/runs/view';

/** The frame that shows a node best: its own, its first box's, its subject's, or that of one of its parts. */
export function frameOf(node: NodeView, nodes: readonly NodeView[], boxes: readonly FrameBox[]) {
  const own = ({ frames, marks, ref }: NodeView) =>
    (marks?.find(({ chosen }) => chosen) ?? marks?.[0])?.frame ??
    frames?.[0] ??
    boxes.find(({ record }) => record === ref)?.frame_id;
  const faults = nodes.filter(({ parent, tone }) => parent === node.ref && tone !== 'good');
  const subjects = [node, ...faults].flatMap(({ about }) => nodes.filter(({ ref }) => ref === about));
  const parts = nodes.filter(({ from }) => from === node.ref);
  return [node, ...subjects, ...parts].map(own).find((frame) => frame !== undefined);
}

/** A node's own, or those of the node that it came from. */
export const marksOf = (node: NodeView | undefined, nodes: readonly NodeView[]) =>
  node?.marks ?? nodes.find(({ ref }) => ref === node?.from)?.marks ?? [];

export const labelOf = ({ label, chosen }: Mark) => (chosen ? `${label} (chosen)` : label);

export interface Lane {
  object: string;
  /** The best score in each frame that has a box. */
  scores: Map<number, number>;
  /** The evidence that cites each frame. */
  cited: Map<number, NodeView[]>;
}

/** One for each object that was detected, or that evidence is about. */
export function lanesOf(nodes: readonly NodeView[], boxes: readonly FrameBox[]): Lane[] {
  const citations = nodes
    .filter(({ kind }) => kind === 'evidence')
    .flatMap((node) =>
      (node.objects ?? []).flatMap((object) => (node.frames ?? []).map((id) => ({ object, id, node }))),
    );
  const citationsOf = groupBy(citations, ({ object }) => object);
  const boxesOf = groupBy(boxes, ({ object }) => object);
  const named = nodes.flatMap(({ objects }) => objects ?? []);
  return [...new Set([...named, ...boxesOf.keys()])].map((object) => {
    const weakestFirst = (boxesOf.get(object) ?? []).toSorted((a, b) => a.score - b.score);
    const byFrame = [...groupBy(citationsOf.get(object) ?? [], ({ id }) => id)];
    return {
      object,
      scores: new Map(weakestFirst.map(({ frame_id, score }) => [frame_id, score])),
      cited: new Map(byFrame.map(([id, cites]) => [id, cites.map(({ node }) => node)])),
    };
  });
}
