import { expect, test } from 'vitest';
import { decodeCloud, encodeCloud } from '../../src/geometry/cloud';
import { damaged, expectReadOrRefused } from '../support/fuzz';

const frameOf = (frame, count) => ({
  frame,
  positions: new Float32Array(3 * count).fill(1.5),
  pixels: new Uint16Array(2 * count).fill(300),
  colours: new Uint8Array(3 * count).fill(9),
});
const CLOUD = { dense: true, frames: [frameOf(1, 3), frameOf(2, 0), frameOf(7, 2)] };

// Its callers rebuild the cloud whatever is thrown.
test('a damaged cloud is refused, or claims no more points than it has bytes for', async () => {
  expect(decodeCloud(encodeCloud(CLOUD))).toEqual(CLOUD);
  const sizes = [];
  const read = (bytes) =>
    sizes.push(decodeCloud(bytes).frames.flatMap(({ colours }) => [...colours]).length / 3 - bytes.length / 19);
  await expectReadOrRefused(damaged(encodeCloud(CLOUD)), read, 300, [Error]);
  expect(Math.max(...sizes)).toBeLessThan(0);
});
