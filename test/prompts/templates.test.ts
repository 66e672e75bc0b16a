import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { AGENTS } from '../../src/agents/registry';
import { reasoner } from '../../src/agents/retac/roles';
import { exportTemplate, loadTemplates } from '../../src/prompts/files';
import { render } from '../../src/prompts/template';
import { faultsIn } from '../../src/prompts/variables';
import { jsonSchemaOf } from '../../src/validation';
import { scratch } from '../support/environment';

const faults = (text, role = reasoner) => faultsIn(text, jsonSchemaOf(role.inputs));

test.each(AGENTS.flatMap(({ roles }) => roles))(
  'the default $name template has no fault, and an untouched copy equals it',
  (role) => {
    expect(faults(role.template, role)).toEqual([]);
    const folder = scratch();
    exportTemplate(folder, 'any', role);
    expect(loadTemplates(folder, 'any', [role])).toEqual({ [role.name]: role.template });
  },
);

test.each([
  ['Hi\n {{ questoin }}', 'questoin', /known here: question/],
  ['{% for e in evidence %}\n{{ e.clam }}{% endfor %}', 'e.clam', /known here: id/],
  ['{% if false %}{{ revision.why }}{% endif %}', 'revision.why', /unknown variable/],
  ['{{ question.constructor }}', 'question.constructor', /unknown variable/],
  ['a {% include "package.json" %}', '{% include "package.json" %}', /"include" not found/],
  ['{% render "package.json" %}', '{% render "package.json" %}', /"render" not found/],
  ['{{ "now" | date: "%s" }}', '{{ "now" | date: "%s" }}', /undefined filter/],
  ['{% if question %}', '{% if question %}', /not closed/],
])('%j is marked at %j', (text, marked, message) => {
  const [fault] = faults(text);
  expect([text.slice(fault.start, fault.end), fault.message]).toEqual([marked, expect.stringMatching(message)]);
});

test('names that the template binds are known', () => {
  expect(
    faults('{% assign n = evidence.size %}{{ n }}{{ evidence[0].claim }}{{ evidence.first.frame_ids.size }}'),
  ).toEqual([]);
});

test("a model's words stay text, and a template cannot run without end", () => {
  expect(render('{{ question }}', { question: '{{ secret }} <b>' })).toBe('{{ secret }} <b>');
  expect(() => render('{% for i in (1..999999999999) %}x{% endfor %}', {})).toThrow(/limit/);
});

function load(bytes) {
  const folder = scratch();
  mkdirSync(join(folder, 'retac'));
  writeFileSync(join(folder, 'retac/reasoner.md'), bytes);
  return loadTemplates(folder, 'retac', [reasoner]).reasoner;
}

test('a template is the same however it was saved', () => {
  const saved = '\uFEFFRe\u0301ponds: \r\n{{ question }}\r\n\r\n';
  expect([load(saved), load(Buffer.from(saved, 'utf16le'))]).toEqual(Array(2).fill('Réponds:\n{{ question }}\n'));
  expect(() => load(Buffer.from('Réponds', 'latin1'))).toThrow(/Save it as UTF-8/);
  expect(() => load('\n\n{{ nope }}')).toThrow(/reasoner.md:3: unknown variable "nope"/);
});
