import { expect, test } from 'vitest';
import { reasoner } from '../../../src/agents/retac/roles';
import { termAt, termsAt } from '../../../src/editor/prompts/vocabulary';
import { FILTERS } from '../../../src/prompts/template';
import { jsonSchemaOf } from '../../../src/validation';

const inputs = jsonSchemaOf(reasoner.inputs);
const namesAfter = (text) => termsAt(text, text.length, inputs).map(({ name }) => name);

test.each([
  ['{{ ', 'question'],
  ['{{ ques', 'question'],
  ['{% if ', 'revision'],
  ['{{ revision.', 'diagnosis'],
  ['{{ evidence[0].cl', 'claim'],
  ['{{ evidence.first.', 'claim'],
  ['{% for item in evidence %}{{ ', 'item'],
  ['{% for item in evidence %}\n- {{ item.', 'frame_ids'],
  ['{% for r in earlier_rounds %}{% for c in r.claims %}{{ c.', 'conclusion'],
  ['{{ question | default: "}}" | ', 'upcase'],
  ['{%- ', 'for'],
  ['{% end', 'endfor'],
])('after %j it offers %s', (text, name) => expect(namesAfter(text)).toContain(name));

test.each(['Plain prose.', '{{ question }} and ', '{{ question | default: "no', '{{ nothing.', '{% for '])(
  'after %j it offers nothing',
  (text) => expect(namesAfter(text)).toEqual([]),
);

test('it offers just the filters and tags that a template may use', () => {
  expect(namesAfter('{{ question | ').sort()).toEqual(FILTERS.toSorted());
  expect(namesAfter('{% ')).not.toContain('include');
});

test('a word has its type, its meaning and its path', () => {
  expect(termAt('{{ question }}', 3, 11, inputs)).toMatchObject({
    shape: 'string',
    meaning: expect.stringContaining('as the user asked'),
  });
  expect(termAt('{{ choices[1].text }}', 14, 18, inputs).path).toEqual(['choices', 1, 'text']);
  expect(termAt('A question', 2, 10, inputs)).toBeUndefined();
});
