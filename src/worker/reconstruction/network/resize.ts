// OpenCV's resizing, which the networks' reference code uses and sharp does not have.
import type { Size } from '../../../geometry/depth';
import type { Image } from '../../perception/images';

type Taps = (place: number, ratio: number) => { first: number; weights: number[] };

/** The mean of what a new pixel covers. */
const area: Taps = (place, ratio) => {
  const [start, end] = [place * ratio, (place + 1) * ratio];
  const first = Math.floor(start);
  const covered = (_: unknown, i: number) => (Math.min(end, first + i + 1) - Math.max(start, first + i)) / ratio;
  return { first, weights: Array.from({ length: Math.ceil(end) - first }, covered) };
};

const cubic: Taps = (place, ratio) => {
  const centre = (place + 0.5) * ratio - 0.5;
  const first = Math.floor(centre) - 1;
  const kernel = (x: number) => (x < 1 ? (1.25 * x - 2.25) * x * x + 1 : -0.75 * (((x - 5) * x + 8) * x - 4));
  return { first, weights: [0, 1, 2, 3].map((i) => kernel(Math.abs(first + i - centre))) };
};

/** Resizes the rows, and gives them as columns: done twice, that resizes a picture. */
function acrossAndTurned(data: ArrayLike<number>, from: number, to: number, rows: number, taps: Taps) {
  const turned = new Float32Array(3 * to * rows);
  for (let place = 0; place < to; place++) {
    const { first, weights } = taps(place, from / to);
    for (const [i, weight] of weights.entries()) {
      const column = Math.min(Math.max(first + i, 0), from - 1);
      for (let row = 0; row < rows; row++) {
        const [source, target] = [3 * (row * from + column), 3 * (place * rows + row)];
        for (let c = 0; c < 3; c++) turned[target + c] = (turned[target + c] ?? 0) + weight * (data[source + c] ?? 0);
      }
    }
  }
  return turned;
}

export function resized(image: Image, { width, height }: Size): Image {
  if (width === image.width && height === image.height) return image;
  const taps = width > image.width || height > image.height ? cubic : area;
  const turned = acrossAndTurned(image.data, image.width, width, image.height, taps);
  const rounded = new Uint8ClampedArray(acrossAndTurned(turned, image.height, height, width, taps));
  return { width, height, data: new Uint8Array(rounded.buffer) };
}
