import type { Box } from '../../operations/detection/record';

/** The corners of one of a list of boxes that are stored as centre and size. */
export function corners(boxes: Float32Array, index: number): Box {
  const [x = 0, y = 0, width = 0, height = 0] = boxes.subarray(index * 4, index * 4 + 4);
  return [x - width / 2, y - height / 2, x + width / 2, y + height / 2];
}

const area = (box: Box) => (box[2] - box[0]) * (box[3] - box[1]);

/** Intersection over union. */
export function overlap(a: Box, b: Box) {
  const width = Math.min(a[2], b[2]) - Math.max(a[0], b[0]);
  const height = Math.min(a[3], b[3]) - Math.max(a[1], b[1]);
  return width > 0 && height > 0 ? (width * height) / (area(a) + area(b) - width * height) : 0;
}

/** Non-maximum suppression: best first, each box drops the weaker ones that mostly cover the same place. */
export function suppressDuplicates<Scored extends { box: Box; score: number }>(boxes: Scored[], mostOverlap: number) {
  const kept: Scored[] = [];
  for (const candidate of boxes.toSorted((a, b) => b.score - a.score)) {
    if (kept.every(({ box }) => overlap(box, candidate.box) <= mostOverlap)) kept.push(candidate);
  }
  return kept;
}
