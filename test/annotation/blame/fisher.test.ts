import { expect, test } from 'vitest';
import { fisherTest } from '../../../src/annotation/blame/fisher';

test.each([
  // Fisher's lady tasting tea, with all four cups right and with three.
  [4, 4, 0, 4, 1 / 70],
  [3, 4, 1, 4, 17 / 70],
  [5, 5, 0, 5, 1 / 252],
  [0, 5, 5, 5, 1],
  [0, 5, 0, 5, 1],
])('%i of %i against %i of %i', (right, runs, otherRight, otherRuns, p) => {
  expect(fisherTest({ right, runs }, { right: otherRight, runs: otherRuns })).toBeCloseTo(p, 12);
});
