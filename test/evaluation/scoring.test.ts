import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { statedChoice } from '../../src/evaluation/benchmarks/extraction';
import { readEvaluation } from '../../src/evaluation/read';
import { reportOf } from '../../src/evaluation/reports/report';
import { isWrong, scoreAnswer } from '../../src/evaluation/scoring';
import { scratch } from '../support/environment';
import { evaluation, lines, outcome, save } from './made-up';
import { damaged, expectReadOrRefused } from '../support/fuzz';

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

test.for(['evaluation.json', 'results.jsonl'])(
  'with any damage to %s, it is reported on or refused clearly',
  (name) => {
    const folder = save(scratch(), evaluation([outcome(1, 0), outcome(2, 1)]));
    return expectReadOrRefused(
      damaged(readFileSync(join(folder, name))),
      (bytes) => {
        writeFileSync(join(folder, name), bytes);
        reportOf([readEvaluation(folder)]);
      },
      100,
    );
  },
);

test.each([
  ['Côté gauche', 'B'],
  ['Co\u0302te\u0301 gauche', 'B'],
  ['答案是C。', 'C'],
  ['(b)', 'B'],
  ['là', null],
])('the choice stated by "%s" is %s', (reply, choice) => {
  expect(statedChoice(reply, ['à droite', 'côté gauche', 'derrière'])).toBe(choice);
});

test('accents score the same however they were typed', () => {
  expect(scoreAnswer('Cafe\u0301', 'café', 'exact')).toBe(1);
});
