import { expect, test } from 'vitest';
import { splitChoices, splitLettered } from '../../../src/editor/commands/choices';

test.each([
  ['', []],
  ['couch, potted plant ,tv,', ['couch', 'potted plant', 'tv']],
  ['bed, tv; tv, bed', ['bed, tv', 'tv, bed']],
  ['A. bed, tv B. tv, bed', ['bed, tv', 'tv, bed']],
  ['(A) 1.5 m, (B) 2 m', ['1.5 m', '2 m']],
  ['A lamp, B side', ['A lamp', 'B side']],
])('%j gives its choices', (text, choices) => expect(splitChoices(text)).toEqual(choices));

test('a pasted question brings its choices', () => {
  expect(splitLettered('Which appears first? Options: A. bed B. tv C. sink')).toEqual({
    before: 'Which appears first?',
    choices: ['bed', 'tv', 'sink'],
  });
  expect(splitLettered('I stand at door A. What is behind me?')).toBeUndefined();
});
