import type { Box } from '../../operations/detection/record';

/** The corners of one of a list of boxes that are stored as centre and size. */
export function corners(boxes: Float32Array, index: number): Box {
  const [x = 0, y = 0, width = 0, height = 0] = boxes.subarray(index * 4, index * 4 + 4);
  return [x - width / 2, y - height / 2, x + width / 2, y + height / 2];
}

const area = ([x0, y0, x1, y1]: Box) => Math.max(x1 - x0, 0) * Math.max(y1 - y0, 0);

/** Intersection over union. */
export function overlap(a: Box, b: Box) {
  const shared = area([Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])]);
  return shared === 0 ? 0 : shared / (area(a) + area(b) - shared);
}

/** Non-maximum suppression: best first, each box drops the weaker ones that mostly cover the same place. */
export function suppressDuplicates<Scored extends { box: Box; score: number }>(boxes: Scored[], mostOverlap: number) {
  const kept: Scored[] = [];
  for (const candidate of boxes.toSorted((a, b) => b.score - a.score)) {
    if (kept.every(({ box }) => overlap(box, candidate.box) <= mostOverlap)) kept.push(candidate);
  }
  return kept;
}
