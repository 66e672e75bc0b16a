import { expect, test } from 'vitest';
import { placesOf } from '../../../src/runs/stepping/places';

function outline(nodes) {
  const visits = new Map(Object.entries(nodes).map(([ref, rest]) => [ref, { ref, round: 0, reads: [], ...rest }]));
  return placesOf({ visits }, false).map(({ ref, depth, calls }) => [ref, depth, ...calls.map((call) => call.ref)]);
}

const effect = {};

test('parts follow their node, whatever began in between', () => {
  expect(outline({ a: { effect }, b: { effect }, a1: { from: 'a' }, a11: { from: 'a1' } })).toEqual([
    ['a', 0, 'a'],
    ['a1', 1],
    ['a11', 2],
    ['b', 0, 'b'],
  ]);
});

test('a check is where its first criterion is, and has their call, before and after it is recorded', () => {
  const criterion = { kind: 'verdict', parent: 'check', effect };
  const begun = { v1: criterion, other: {}, v2: criterion };
  const expected = [
    ['check', 0, 'v1', 'v2'],
    ['v1', 1],
    ['v2', 1],
    ['other', 0],
  ];
  expect(outline(begun)).toEqual(expected);
  expect(outline({ ...begun, check: { kind: 'check', reads: ['v1', 'v2'] } })).toEqual(expected);
});

test('the inner steps of a composite each keep their own call', () => {
  expect(outline({ i1: { parent: 'whole', effect }, i2: { parent: 'whole', effect }, whole: {} })).toEqual([
    ['whole', 0],
    ['i1', 1, 'i1'],
    ['i2', 1, 'i2'],
  ]);
});

test('a file whose nodes are parts of each other does not hang it', () => {
  const nodes = { v: { kind: 'verdict', parent: 'c' }, c: { kind: 'check', from: 'v', reads: ['v'] } };
  expect(outline({ ...nodes, top: { kind: 'check', reads: ['v'] } })).toEqual([
    ['top', 0],
    ['v', 1],
  ]);
});
