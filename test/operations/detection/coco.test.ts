import { expect, test } from 'vitest';
import { cocoClass } from '../../../src/operations/detection/coco';
import { testData } from '../../support/environment';
import { cocoPhotos } from '../../worker/perception/coco';

test.each([
  ['Sofas', 'couch'],
  ['the television', 'tv'],
  ['TVs', 'tv'],
  ['wine_glasses', 'wine glass'],
  ['cellphone', 'cell phone'],
  ['a fridge', 'refrigerator'],
  ['benches', 'bench'],
  ['knives', 'knife'],
  ['people', 'person'],
])('%s means %s', (name, meaning) => {
  expect(cocoClass(name)).toBeTypeOf('number');
  expect(cocoClass(name)).toBe(cocoClass(meaning));
});

test.each(['door', 'window', 'desk', 'mirror', 'plate', 'table', 'plant', 'monitor', 'red chair', 'constructor'])(
  '%s is no trained class',
  (name) => expect(cocoClass(name)).toBeUndefined(),
);

test("every class has the id that COCO's own labels give it", (context) => {
  const { categories } = cocoPhotos(testData(context, 'coco-val2017'));
  expect(categories).toHaveLength(80);
  expect(categories.map(({ name }) => cocoClass(name))).toEqual(categories.map(({ id }) => id));
});
