import { boxOverlap } from '../../geometry/pixel-boxes';
import type { Box } from '../../operations/detection/record';

/** The corners of one of a list of boxes that are stored as centre and size. */
export function corners(boxes: Float32Array, index: number): Box {
  const [x = 0, y = 0, width = 0, height = 0] = boxes.subarray(index * 4, index * 4 + 4);
  return [x - width / 2, y - height / 2, x + width / 2, y + height / 2];
}

/** Non-maximum suppression: best first, each box drops the weaker ones that mostly cover the same place. */
export function suppressDuplicates<Scored extends { box: Box; score: number }>(boxes: Scored[], mostOverlap: number) {
  const kept: Scored[] = [];
  for (const candidate of boxes.toSorted((a, b) => b.score - a.score)) {
    if (kept.every(({ box }) => boxOverlap(box, candidate.box) <= mostOverlap)) kept.push(candidate);
  }
  return kept;
}
