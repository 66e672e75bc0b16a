import { expect, test } from 'vitest';
import { testData } from '../../support/environment';
import { scoresFromBoxes, shaken } from './annotated-scenes';

test.for([
  ['object_rel_direction', 698, 100],
  ['object_rel_distance', 421, 100],
  ['object_size_estimation', 713, 100],
  ['object_abs_distance', 610, 97],
  ['object_counting', 389, 98],
])("from VSI-Bench's own boxes, %s has %i questions and scores %i or more", async ([task, total, least], context) => {
  const { questions, score } = await scoresFromBoxes(testData(context, 'vsi-bench'), task);
  expect(questions).toBe(total);
  expect(score).toBeGreaterThanOrEqual(least);
});

test('most counts hold when the boxes are seen three times each, a little off, and never together', async (context) => {
  const { score } = await scoresFromBoxes(testData(context, 'vsi-bench'), 'object_counting', shaken());
  expect(score).toBeGreaterThan(84);
});
