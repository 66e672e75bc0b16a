import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findBranch } from '../../../src/graph/lookup';
import { compile, completions } from '../../../src/runs/stepping/expression';
import { Outlook } from '../../../src/runs/stepping/outlook';
import { placesOf } from '../../../src/runs/stepping/places';
import { readRun } from '../../../src/storage/run-reader';
import { ROOT } from '../../support/paths';

const history = readRun(join(ROOT, 'media/sample/scripted.retac'));
const branch = findBranch(history);
const places = placesOf(branch, true);
const outlook = new Outlook(
  { history, branch, places },
  places.find(({ ref }) => ref === 'reasoning@1'),
);
const evaluate = (text) => compile(text)(outlook).value;

test.for([
  ['evidence/s1.1@0.value', 10],
  ['evidence/s1.1.value < evidence/s1.1@0.value', true],
  ['reasoning@0.claims[0].id', 'z1'],
  ['plan@1.steps.size', 1],
  ['candidate_answer', 'C'],
  ['node.candidate_answer === "C" && round !== 0', true],
  ["evidence/e1.objects contains 'clock'", true],
  ['"a and b" == "a and b"', true],
  ['evidence/e1.tool_field == null', true],
  ['not round == 0', true],
  ['false and false or true', true],
  ['round == 1 or nothing.here', true],
  ['-1.5 < 0', true],
])('%s is %j', ([text, value]) => expect(evaluate(text)).toEqual(value));

test.for([
  '',
  'round = 1',
  'round ==',
  'round 1',
  '(round)',
  'round + 1',
  '"open',
  'a | json',
  '{{ round }}',
  '1 < 2 < 3',
])('%j cannot be read', (text) => expect(() => compile(text)).toThrow('Cannot read the expression'));

test.for(['node.constructor', 'node.__proto__', 'globalThis', 'check/reasoning', 'round.size'])(
  '%s names nothing',
  (text) => expect(() => evaluate(text)).toThrow(/has no field|Nothing here is named/),
);

test('a long expression is refused', () => expect(() => compile('a'.repeat(1e6))).toThrow('too long'));

test('completes ids that have dots in them, and then their fields', () => {
  expect(completions('evidence/s1.', outlook)).toEqual({ start: 0, paths: ['evidence/s1.1'] });
  expect(completions('round > ', outlook)).toMatchObject({
    start: 8,
    paths: expect.arrayContaining(['plan', 'tries']),
  });
  expect(completions('not plan.', outlook).paths).toEqual(['plan.added_requirements', 'plan.steps']);
});
