import { expect, test } from 'vitest';
import { findBenchmark } from '../../../src/evaluation/benchmarks/registry';
import { compareEvaluations } from '../../../src/evaluation/reports/compare';
import { reportOf } from '../../../src/evaluation/reports/report';
import { measure } from '../../../src/evaluation/reports/scores';
import { exactTest } from '../../../src/evaluation/reports/statistics';
import { summaryOf } from '../../../src/evaluation/reports/summary';
import { spellCell } from '../../../src/evaluation/reports/table';
import { evaluation, outcome, seeded, variant } from '../made-up';

const tableOf = (name, ...evaluations) => reportOf(evaluations).tables.find((table) => table.name === name);
const spelled = ({ rows }, from = 2) => rows.map((row) => row.slice(from).map(spellCell).join(' '));
const many = (scores, rest) => scores.map((score, id) => outcome(id, score, rest));
const table = findBenchmark('table');

test('each trial is rounded, then their mean; the JSON is not rounded', () => {
  const made = evaluation([0.100049, 0.100049, 0.100149].map((score, trial) => outcome(1, score, { trial })));
  expect(spelled(tableOf('scores', made))).toEqual(['10.00']);
  expect(summaryOf(made).json.overall).toBeCloseTo(10.00823, 5);
});

test('failures stay in the denominator and are counted apart; questions with no truth are not scored', () => {
  const made = evaluation([
    outcome(1, 1, { calls: 5 }),
    outcome(2, 0, { status: 'FAILED', answer: null }),
    outcome(3, 0, { status: 'UNVERIFIED', answer: null }),
    outcome(4, null, { truth: null }),
  ]);
  expect(spelled(tableOf('scores', made))).toEqual(['33.33']);
  expect(spelled(tableOf('cost', made))).toEqual(['4 1 1 2.00 8200 900 420']);
  expect(summaryOf(made).json).toMatchObject({ questions: 4, failed: 1, meanCalls: 2 });
});

test('the main table groups by model, and changes are between the shown values', () => {
  const of = (madeBy, name, scores) =>
    evaluation(many(scores, { variant: name }), {
      folder: `/${madeBy}${name}`,
      variants: [variant(name, {}, { madeBy })],
    });
  const scores = tableOf(
    'scores',
    of('x', 'direct', [1, 0, 0]),
    of('y', 'direct', [0, 0, 0]),
    of('x', 'retac', [1, 1, 0]),
  );
  expect(spelled(scores, 0)).toEqual(['x direct 33.33 –', 'x retac 66.67 +33.34', 'y direct 0.00 –']);
  expect(scores.rows.map((row) => row[2].best)).toEqual([false, true, false]);
});

test("two users' tables are never set side by side", () => {
  const tables = ['a.csv', '../b.csv'].map((data) => evaluation(many([1, 0]), { data }));
  const titles = reportOf(tables).tables.flatMap(({ name, title }) => (name === 'scores' ? title : []));
  expect(titles).toEqual(['Scores on a.csv', 'Scores on b.csv']);
});

test('every table names its model, sampling, prompts, tools and questions', () => {
  const variants = [variant('retac', { preset: 'paper' })];
  const made = evaluation(many([1, 0]), { variants, oracle: true, questions: ['0', '1', '2'] });
  const { tables } = reportOf([made]);
  for (const { sources } of tables) {
    expect(sources.join(' ')).toMatch(
      /3 questions.*scripted \(temperature 0.7\).*native a1a1a1a1.*detr 3.*one perceiver call/,
    );
  }
  expect(tables[0].notes[0]).toMatch(/Unfinished.*retac \(oracle\) 2 of 3/);
});

test('intervals are seeded, and cover the truth about 95% of the time although scenes are alike inside', () => {
  const random = seeded(3);
  const draw = () =>
    Array.from({ length: 40 }, random).flatMap((ease, scene) =>
      Array.from({ length: 12 }, (_, id) => outcome(id, Number(random() < ease), { scene: String(scene) })),
    );
  const one = draw();
  expect(measure(table, one.toReversed()).cell()).toEqual(measure(table, one).cell());
  const intervals = Array.from({ length: 150 }, () => measure(table, draw()).cell().interval);
  const covered = intervals.filter(([low, high]) => low < 50 && 50 < high).length / intervals.length;
  // Resampling questions instead would cover about 65%.
  expect(covered).toBeGreaterThan(0.88);
  expect(covered).toBeLessThan(0.995);
  expect(measure(table, many([1, 0], { scene: 'one' })).cell().interval).toBeUndefined();
});

const recovered = (id, status, ...steps) => {
  const rounds = steps.map(([score, recovery = null], index) => ({
    answer: 'A',
    score,
    recovery,
    calls: 6 + 4 * index,
  }));
  return outcome(id, rounds.at(-1).score, { status, rounds, calls: rounds.at(-1).calls });
};
const RECOVERING = evaluation(
  [
    outcome(0, 0.4, { status: 'DIRECT' }),
    recovered(1, 'VERIFIED', [0, 'REPERCEIVE'], [1]),
    recovered(2, 'VERIFIED', [1, 'REREASON'], [0]),
    recovered(3, 'UNVERIFIED', [0, 'REPLAN'], [1, 'REREASON'], [0, 'REREASON'], [1]),
    recovered(4, 'VERIFIED', [1]),
  ],
  { variants: [variant('retac', { budget: 3 })] },
);

test('verdicts, recoveries and budgets', () => {
  expect(spelled(tableOf('verdicts', RECOVERING))).toEqual(['20.0 60.0 20.0 100.0 33.3 0.0']);
  expect(spelled(reportOf([RECOVERING], 0.3).tables[2])).toEqual(['20.0 60.0 20.0 0.0 33.3 0.0']);
  expect(spelled(tableOf('recoveries', RECOVERING))).toEqual([
    'REPERCEIVE 1 25.0 1 100.0 0 0.0',
    'REPLAN 1 25.0 1 100.0 0 0.0',
    'REREASON 3 50.0 1 33.3 2 66.7',
    'Whole run 3 75.0 2 66.7 1 33.3',
  ]);
  expect(spelled(tableOf('budget', RECOVERING))).toEqual([
    '0 48.00 5.00',
    '1 68.00 7.40',
    '2 48.00 8.20',
    '3 68.00 9.00',
  ]);
  expect(reportOf([RECOVERING]).charts[1].chart.series[0].points.map(({ x }) => x)).toEqual([5, 7.4, 8.2, 9]);
});

test("a forced route is scored on the subsets that the default's routing fixed in the same trial", () => {
  const outcomes = [0, 1].flatMap((trial) =>
    [0, 1].flatMap((id) => [
      outcome(id, 1, { trial, status: id === trial ? 'DIRECT' : 'VERIFIED' }),
      outcome(id, Number(id === trial), { trial, status: 'DIRECT', variant: 'never' }),
    ]),
  );
  const made = evaluation(outcomes, { variants: [variant('retac'), variant('never', { route: 'never' })] });
  expect(spelled(tableOf('routing', made), 1)).toEqual([
    'never Direct 2 100.00 100.00 0.00 1.00 1.00',
    'never Refined 2 100.00 0.00 -100.00 1.00 1.00',
  ]);
});

test("the exact test agrees with SciPy's binomtest", () => {
  expect([exactTest(0, 0), exactTest(4, 4)]).toEqual([1, 1]);
  expect(exactTest(9, 1)).toBeCloseTo(0.021484375, 12);
  expect(exactTest(900, 1000)).toBeCloseTo(0.023108845108901193, 10);
});

test('a comparison pairs by question, and lists what was fixed and what broke', () => {
  const before = evaluation(many([0, 0, 1, 1, 0, 0]), { folder: '/old' });
  const after = evaluation([...many([1, 1, 0, 1]), outcome(4, 1, { text: 'Another question' })], { folder: '/new' });
  const [{ figures, tables }] = compareEvaluations(before, after);
  expect(figures).toMatchObject({ questions: 4, fixed: ['0', '1'], broke: ['2'], change: 25, p: 1 });
  expect(tables[0].title).toMatch(/from retac \(old\) to retac \(new\)/);
  expect(tables[0].notes).toContain('Left out: 3 questions that only one of them answered.');
  expect(compareEvaluations(before, before)[0].figures).toMatchObject({ change: 0, interval: null, fixed: [] });
  expect(() => compareEvaluations(before, after, { after: 'x' })).toThrow(/no variant "x". It has retac/);
  expect(() => compareEvaluations(before, evaluation([outcome(1, 1)], { benchmark: 'mindcube' }))).toThrow(
    /same benchmark/,
  );
});

test('two tables of one name and the same ids are told apart by their questions', () => {
  const notesOn = (rest) => tableOf('scores', evaluation(many([1, 0])), evaluation(many([1, 1], rest))).notes.join();
  expect(notesOn({})).not.toMatch(/same questions/);
  for (const rest of [{ text: 'Another?' }, { truth: 'B' }]) expect(notesOn(rest)).toMatch(/not all asked the same/);
});
