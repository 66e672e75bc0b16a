import { expect, test } from 'vitest';
import { networkSize } from '../../../src/worker/perception/detr/inputs';
import { bestBoxes } from '../../../src/worker/perception/owlv2/scoring';

test('OWLv2 keeps the best of overlapping boxes, and drops weak ones and those in the padding', () => {
  const patches = [
    { score: 0.5, box: [0.26, 0.25, 0.5, 0.25] },
    { score: 0.75, box: [0.25, 0.25, 0.5, 0.25] },
    { score: 0.25, box: [0.75, 0.25, 0.25, 0.25] },
    { score: 0.9, box: [0.5, 0.75, 0.5, 0.25] },
    { score: 0.1, box: [0.9, 0.1, 0.1, 0.1] },
  ];
  const scores = Float32Array.from(patches, ({ score }) => score);
  const boxes = Float32Array.from(patches.flatMap(({ box }) => box));
  expect(bestBoxes(scores, boxes, { width: 200, height: 100 }, 0.2)).toEqual([
    { score: 0.75, box: [0, 0.25, 0.5, 0.75] },
    { score: 0.25, box: [0.625, 0.25, 0.875, 0.75] },
  ]);
});

test.each([
  [640, 480, [800, 1066]],
  [1080, 1920, [1333, 750]],
  [1, 1, [800, 800]],
  [9000, 2, [1, 1333]],
])('DETR sees %i by %i at %j', (width, height, size) => expect(networkSize({ width, height })).toEqual(size));
