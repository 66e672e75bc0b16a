import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RetacError } from '../../src/errors';
import { readEvaluation } from '../../src/evaluation/read';
import { reportOf } from '../../src/evaluation/reports/report';
import { isWrong, scoreAnswer } from '../../src/evaluation/scoring';
import { scratch } from '../support/environment';
import { evaluation, lines, outcome, save } from './made-up';

test.each([
  ['c', 'C', 'exact', 1],
  ['C.', 'C', 'exact', 0],
  [null, 'A', 'exact', 0],
  ['3', '2', 'relative', 0.1],
  // 0.45 and 0.2 lie just above their tolerances, and 0.3 just below.
  ['145', '100', 'relative', 0.1],
  ['120', '100', 'relative', 0.6],
  ['130', '100', 'relative', 0.5],
  ['1_0', '1e1', 'relative', 1],
  ['1.5m', '1.5', 'relative', 0],
  ['', '0', 'relative', 0],
  ['0x10', '16', 'relative', 0],
  ['0', '0', 'relative', 1],
  ['5', '-5', 'relative', 0],
])('%j against %j, %s, scores %d', (answer, truth, metric, score) => {
  expect(scoreAnswer(answer, truth, metric)).toBe(score);
});

test('wrong is under the threshold, and never unknown', () => {
  expect([0, 0.4, 0.5, null].map((score) => isWrong(score))).toEqual([true, true, false, false]);
  expect([isWrong(0, 0), isWrong(0.9, 1), isWrong(1, 1)]).toEqual([true, true, false]);
});

test('a later line replaces an earlier one, and a torn last line is left', () => {
  const folder = save(scratch(), evaluation([outcome(1, 0), outcome(2, 0), outcome(1, 0, { trial: 1 })]));
  appendFileSync(join(folder, 'results.jsonl'), lines([outcome(1, 1), outcome(2, 1)]).slice(0, -9));
  const { outcomes } = readEvaluation(join(folder, 'evaluation.json'));
  expect(outcomes.map(({ question, trial, score }) => [question, trial, score])).toEqual([
    ['1', 0, 1],
    ['2', 0, 0],
    ['1', 1, 0],
  ]);
});

test('damage, a newer format and another folder are each named', () => {
  const made = evaluation([outcome(1, 0)]);
  const folder = save(scratch(), made);
  appendFileSync(join(folder, 'results.jsonl'), '{"question": 5}\n');
  expect(() => readEvaluation(folder)).toThrow(/damaged at line 2: question/);
  save(folder, { ...made, manifest: { ...made.manifest, version: 2 } });
  expect(() => readEvaluation(folder)).toThrow(/format version 2/);
  expect(() => readEvaluation(scratch())).toThrow(/is not an evaluation/);
});

test('an evaluation with any byte changed is reported on, or refused clearly', () => {
  const made = evaluation([outcome(1, 0), outcome(2, 1)]);
  const folder = scratch();
  const damage = fc.tuple(fc.constantFrom('evaluation.json', 'results.jsonl'), fc.nat(), fc.nat(255));
  fc.assert(
    fc.property(damage, ([name, at, byte]) => {
      const bytes = readFileSync(join(save(folder, made), name));
      writeFileSync(join(folder, name), bytes.fill(byte, at % bytes.length, (at % bytes.length) + 1));
      try {
        expect(reportOf([readEvaluation(folder)]).tables[0].rows).toHaveLength(1);
      } catch (error) {
        expect(error).toBeInstanceOf(RetacError);
      }
    }),
    { seed: 1, numRuns: 100 },
  );
});
