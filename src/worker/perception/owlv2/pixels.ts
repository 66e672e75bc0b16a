import type { Image } from '../images';

interface Tap {
  source: number;
  weight: number;
}

function mirrored(index: number, length: number) {
  const period = Math.max(2 * (length - 1), 1);
  const folded = Math.abs(index) % period;
  return folded < length ? folded : period - folded;
}

/** For each output place, what it reads: a Gaussian blur when shrinking, then linear interpolation (scikit-image's). */
function taps(from: number, to: number): Tap[][] {
  const sigma = Math.max((from / to - 1) / 2, 1e-3);
  const radius = Math.floor(4 * sigma + 0.5);
  const blur = Array.from({ length: 2 * radius + 1 }, (_, i) => Math.exp(-0.5 * ((i - radius) / sigma) ** 2));
  const total = blur.reduce((sum, weight) => sum + weight);
  return Array.from({ length: to }, (_, place) => {
    const centre = ((place + 0.5) * from) / to - 0.5;
    const left = Math.floor(centre);
    const share = centre - left;
    return Array.from({ length: blur.length + 1 }, (_, i) => ({
      source: mirrored(left - radius + i, from),
      weight: ((1 - share) * (blur[i] ?? 0) + share * (blur[i - 1] ?? 0)) / total,
    }));
  });
}

/** Three planes of `side` by `side`: the image padded with black to a square, at the bottom or right, and resized. */
export function squarePixels({ width, height, data }: Image, side: number) {
  const filter = taps(Math.max(width, height), side);
  // The padding is black, so leaving out what reads it is the same as padding.
  const within = (length: number) => filter.map((place) => place.filter(({ source }) => source < length));
  const columns = within(width);
  const planes = new Float32Array(3 * side * side);
  const row = new Float32Array(width * 3);
  for (const [y, rows] of within(height).entries()) {
    row.fill(0);
    for (const { source, weight } of rows) {
      const start = source * row.length;
      for (let i = 0; i < row.length; i++) row[i] = (row[i] ?? 0) + weight * (data[start + i] ?? 0);
    }
    for (let channel = 0; channel < 3; channel++) {
      let at = (channel * side + y) * side;
      for (const column of columns) {
        let sum = 0;
        for (const { source, weight } of column) sum += weight * (row[source * 3 + channel] ?? 0);
        planes[at++] = sum;
      }
    }
  }
  return planes;
}
