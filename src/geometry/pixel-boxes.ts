/** Left, top, right and bottom in a picture. */
type Box = readonly [number, number, number, number];

export const boxCenter = ([x0, y0, x1, y1]: Box): [number, number] => [(x0 + x1) / 2, (y0 + y1) / 2];

export const boxArea = (box: Box) => (box[2] - box[0]) * (box[3] - box[1]);

/** Intersection over union. */
export function boxOverlap(a: Box, b: Box) {
  const width = Math.min(a[2], b[2]) - Math.max(a[0], b[0]);
  const height = Math.min(a[3], b[3]) - Math.max(a[1], b[1]);
  return width > 0 && height > 0 ? (width * height) / (boxArea(a) + boxArea(b) - width * height) : 0;
}
