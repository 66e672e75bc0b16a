import { expect, test } from 'vitest';
import { reasoner } from '../../../src/agents/retac/roles';
import { faultsIn } from '../../../src/prompts/variables';
import { jsonSchemaOf } from '../../../src/validation';

const inputs = jsonSchemaOf(reasoner.inputs);

test('an unclosed tag is one fault, at its opening', () => {
  expect(faultsIn('Mind {{ question and then answer.\n{{ question }}', inputs)).toEqual([
    { message: 'this "{{" is not closed', start: 5, end: 7 },
  ]);
  expect(faultsIn('{{ wrong }} {{ question }}', inputs)).toMatchObject([{ start: 3, end: 8 }]);
  expect(faultsIn('{{ question | append: "{{" }}', inputs)).toEqual([]);
});
