import { Tensor } from 'onnxruntime-node';
import type { Image } from '../images';
import { WIDTH } from './network';

const SHORT_SIDE = 800;
const LONGEST_SIDE = 1333;
const BACKBONE_STRIDE = 32;

/** Height and width at which the network sees an image, rounded as the reference implementation does. */
export function networkSize({ width, height }: Pick<Image, 'width' | 'height'>): [number, number] {
  const [short, long] = [Math.min(width, height), Math.max(width, height)];
  const exactShort = Math.min(SHORT_SIDE, (LONGEST_SIDE * short) / long);
  const [newShort, newLong] = [Math.max(1, Math.round(exactShort)), Math.floor((exactShort * long) / short)];
  return height <= width ? [newShort, newLong] : [newLong, newShort];
}

/** Sines and cosines of each cell's row, then of its column. */
function positions(rows: number, columns: number) {
  const half = WIDTH / 2;
  const waves = (count: number) =>
    Array.from({ length: count }, (_, place) =>
      Float32Array.from({ length: half }, (_, channel) => {
        const angle = (2 * Math.PI * (place + 1)) / count / 10_000 ** ((channel - (channel % 2)) / half);
        return channel % 2 === 0 ? Math.sin(angle) : Math.cos(angle);
      }),
    );
  const data = new Float32Array(rows * columns * WIDTH);
  const columnWaves = waves(columns);
  for (const [row, rowWave] of waves(rows).entries()) {
    for (const [column, columnWave] of columnWaves.entries()) {
      const cell = (row * columns + column) * WIDTH;
      data.set(rowWave, cell);
      data.set(columnWave, cell + half);
    }
  }
  return new Tensor(data, [1, rows * columns, WIDTH]);
}

export function networkInputs(image: Image) {
  const [height, width] = networkSize(image);
  return {
    image: new Tensor('uint8', image.data, [1, image.height, image.width, 3]),
    size: new Tensor('int64', [1, 3, height, width]),
    positions: positions(Math.ceil(height / BACKBONE_STRIDE), Math.ceil(width / BACKBONE_STRIDE)),
  };
}
