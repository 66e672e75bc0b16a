import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { Proposal } from '../../src/graph/verdict';
import { Box, Detection } from '../../src/operations/detection/record';
import { jsonSchemaOf } from '../../src/validation';
import { blankOf, controlFor, gistOf, valueOf } from '../../webview/inspector/fields';
import { json } from '../../src/json';

const amount = z.union([z.number(), z.string()]).nullable();

test.each([
  ['a number where either will do', amount, '4', 4],
  ['words where either will do', amount, 'left', 'left'],
  ['nothing where null will do', amount, '', null],
  ['digits in a text', z.string(), '4', '4'],
  ['a list that is still being typed', z.array(z.int()), '4, 5,', [4, 5]],
  ['a box', Box, '1, 2, 3.5, 4', [1, 2, 3.5, 4]],
  ['an empty list', z.array(z.string()), ' ', []],
  ['a mistake, which the schema will refuse', z.number(), 'four', 'four'],
  ['JSON', z.record(z.string(), z.number()), '{"tv": 2}', { tv: 2 }],
])('reads %s', (_, schema, text, value) => {
  expect(valueOf(text, jsonSchemaOf(schema))).toEqual(value);
});

test('each kind of field has its control', () => {
  const schemas = [Proposal.nullable(), z.array(Detection), z.enum(['a']), z.boolean(), Box, amount, z.array(Box)];
  expect(schemas.map((schema) => controlFor(jsonSchemaOf(schema)))).toEqual([
    'group',
    'list',
    'choice',
    'flag',
    'words',
    'text',
    'json',
  ]);
});

test('a new group has the shape of its schema', () => {
  expect(Proposal.safeParse(blankOf(jsonSchemaOf(Proposal.nullable()))).success).toBe(true);
});

test('JSON for reading is still the same JSON', () => {
  fc.assert(
    fc.property(fc.jsonValue(), (value) => {
      expect(JSON.stringify(JSON.parse(json(value)))).toBe(JSON.stringify(value));
    }),
    { seed: 1 },
  );
});

test("a list's row names its numbers and its set flags", () => {
  const item = { object: 'couch', point_count: 156, center: [0, 0, 1], is_cut: true, is_flat: false };
  expect(gistOf(item)).toBe('couch · point count 156 · is cut');
});
