// Changing a box is an ordinary edit of the `detections` of the record that holds it.
import { withEdits } from '../../src/graph/edits';
import type { Box, Detection } from '../../src/operations/detection/record';
import type { Draft, FrameBox } from '../../src/protocol';
import type { NodeView } from '../../src/runs/view';
import { isRecord } from '../inspector/fields';
import type { Size } from '../use-size';

/** The sides that move: all four to drag a box, two for a corner. */
export type Grip = 'nesw' | 'n' | 'e' | 's' | 'w' | 'ne' | 'se' | 'sw' | 'nw';

/** In whole pixels, inside the frame. A side that is dragged past its opposite changes places with it. */
export function adjusted([x0, y0, x1, y1]: Box, grip: Grip, dx: number, dy: number, { width, height }: Size): Box {
  const along = (low: number, high: number, [movesLow, movesHigh]: boolean[], by: number, limit: number) => {
    const step = movesLow && movesHigh ? Math.min(Math.max(by, -low), limit - high) : by;
    const ends = [low + (movesLow ? step : 0), high + (movesHigh ? step : 0)];
    const [a = 0, b = 0] = ends.map((end) => Math.round(Math.min(Math.max(end, 0), limit))).sort((p, q) => p - q);
    return [a, b] as const;
  };
  const [left, right] = along(x0, x1, [grip.includes('w'), grip.includes('e')], dx, width);
  const [top, bottom] = along(y0, y1, [grip.includes('n'), grip.includes('s')], dy, height);
  return [left, top, right, bottom];
}

/** With its pending edits, which may be half typed. */
export function detectionsOf({ ref, value }: NodeView, { edits }: Draft): unknown[] {
  const edited = withEdits(
    value,
    edits.filter(({ node }) => node === ref),
  );
  return isRecord(edited) && Array.isArray(edited.detections) ? edited.detections : [];
}

const canBeDrawn = (one: unknown): one is Detection =>
  isRecord(one) &&
  typeof one.object === 'string' &&
  typeof one.score === 'number' &&
  Array.isArray(one.box) &&
  one.box.length === 4 &&
  one.box.every(Number.isFinite);

/** A branch's boxes as the draft leaves them. */
export function boxesWith(draft: Draft, nodes: readonly NodeView[], boxes: readonly FrameBox[]) {
  return nodes
    .filter(({ kind }) => kind === 'record')
    .flatMap((node) =>
      draft.edits.some((edit) => edit.node === node.ref)
        ? detectionsOf(node, draft).flatMap((one, index) =>
            canBeDrawn(one) ? [{ ...one, record: node.ref, index }] : [],
          )
        : boxes.filter(({ record }) => record === node.ref),
    );
}

/** What a new box can be a box of: each name that a detection record was asked for. No step would read any other. */
export function soughtIn(nodes: readonly NodeView[]) {
  return nodes.flatMap((node) => {
    const { kind, replaced, value } = node;
    if (kind !== 'record' || replaced || !isRecord(value) || !Array.isArray(value.detections)) return [];
    const named = [value.detections, value.unsearched].flat().flatMap((one) => (isRecord(one) ? [one.object] : []));
    const objects = new Set([...Object.keys(isRecord(value.first_frames) ? value.first_frames : {}), ...named]);
    return [...objects].flatMap((object) => (typeof object === 'string' ? [{ node, object }] : []));
  });
}
export type Sought = ReturnType<typeof soughtIn>[number];
