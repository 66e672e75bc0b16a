import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { cohensKappa, krippendorffsAlpha } from '../../src/annotation/report/coefficients';
import { exportLabels } from '../../src/annotation/report/exports';
import { labelReportOf } from '../../src/annotation/report/report';
import { studyOf } from '../../src/annotation/report/study';
import { spellCell } from '../../src/evaluation/reports/table';
import { retac } from '../support/cli';
import { evaluationIn, firstError, ONE, person, PROGRAM, TWO, workspace } from './support';

const tableOf = (study, name) => {
  const table = labelReportOf(study).tables.find((one) => one.name === name);
  return table && { ...table, rows: table.rows.map((row) => row.map(spellCell)) };
};

function labelled(questions, variants) {
  const made = workspace();
  const evaluation = evaluationIn(made.folder, Array(questions).fill(0), variants);
  const say = (author, index, node, ...finding) =>
    made.labels.add(author, evaluation.at(index, node), firstError(...finding));
  return { ...made, evaluation, say, study: (...rest) => studyOf(made, [evaluation.folder], ...rest) };
}

describe('published examples', () => {
  // Krippendorff (2011), "Computing Krippendorff's Alpha-Reliability": four observers, twelve units, nominal α = 0.743.
  const OBSERVERS = ['123321412...', '1233224125.3', '.3332342251.', '12332441251.'];

  test("Krippendorff's alpha, from labels on disk", () => {
    const { say, study } = labelled(12);
    for (const [observer, values] of OBSERVERS.entries())
      for (const [unit, value] of [...values].entries())
        if (value !== '.') say(person(`observer ${observer}`), unit, 'plan', value);
    expect(tableOf(study(), 'agreement').rows[0].slice(0, 4)).toEqual([
      'All people',
      "Krippendorff's α",
      '11',
      '0.743',
    ]);
  });

  // The worked examples of Wikipedia's "Cohen's kappa": counts of yes-yes, yes-no, no-yes and no-no.
  test.each([
    [[20, 5, 10, 15], 0.4],
    [[45, 15, 25, 15], 0.1304],
    [[25, 35, 5, 35], 0.2593],
  ])("Cohen's kappa of %j is %f", (counts, kappa) => {
    const pairs = ['yy', 'yn', 'ny', 'nn'].flatMap((pair, index) => Array(counts[index]).fill([...pair]));
    expect(cohensKappa(pairs)).toBeCloseTo(kappa, 4);
  });

  test('neither is defined when every label is the same, or there is none', () => {
    for (const coefficient of [cohensKappa, krippendorffsAlpha])
      expect([coefficient([['a', 'a']]), coefficient([])]).toEqual([null, null]);
  });
});

test("a run counts once, and a program's labels are never people's", () => {
  const { say, study, labels, evaluation } = labelled(5);
  say(ONE, 0, 'plan', 'planning');
  say(TWO, 0, 'reasoning', 'reasoning');
  say(ONE, 1, 'native', 'native');
  say(ONE, 1, 'plan', 'planning');
  labels.add(ONE, evaluation.at(1, 'reasoning'), { ...firstError('reasoning'), verdict: 'consequence' });
  labels.add(ONE, evaluation.at(2), { ...firstError('other'), verdict: 'unsure' });
  say(PROGRAM, 3, 'reasoning', 'reasoning');
  const { columns, rows, notes } = tableOf(study(), 'stages');
  expect(columns).toEqual(['Stage', 'People', '%', 'blame (program-labelled)', '%']);
  expect(rows).toEqual([
    ['Planning', '1.5', '75.0', '0', '0.0'],
    ['Reasoning', '0.5', '25.0', '1', '100.0'],
    ['All', '2', '100.0', '1', '100.0'],
  ]);
  expect(notes.slice(0, 2)).toEqual([
    'People labelled 3 runs; there are 5 wrong answers.',
    '1 run with only "unsure" left out.',
  ]);
  expect(labelReportOf(study()).chart.series.map(({ name }) => name)).toEqual([
    'People, n = 2',
    'blame (program-labelled), n = 1',
  ]);
});

test('accepting a proposal is not agreement with the program, and programs are no part of alpha', () => {
  const { say, study } = labelled(3);
  const proposals = ['planning', 'reasoning', 'native'].map((stage, index) => say(PROGRAM, index, 'plan', stage));
  say(ONE, 0, 'plan', 'planning', null, { basedOn: proposals[0].id });
  say(ONE, 1, 'plan', 'reasoning');
  say(ONE, 2, 'plan', 'planning');
  expect(tableOf(study(), 'agreement').rows).toEqual([
    ['annotator 1 and blame (program-labelled)', "Cohen's κ", '2', '0.333', '0.333', '–', '50.0'],
  ]);
});

test("the verifier's localization is scored against people's labels", () => {
  const { say, study, evaluation, folder } = labelled(5);
  say(ONE, 0, 'evidence/s1.1@0', 'perception');
  say(ONE, 1, 'reading/s1@0', 'perception');
  say(ONE, 2, 'evidence/s1.1@1', 'perception');
  say(ONE, 3, 'plan', 'planning');
  say(PROGRAM, 4, 'plan', 'planning');
  expect(tableOf(study(), 'verifier').rows).toEqual([
    ['Planning', '1', '100.0', '0.0', '0.0', '0.0'],
    ['Perception', '3', '100.0', '100.0', '66.7', '66.7'],
    ['All', '4', '100.0', '75.0', '50.0', '50.0'],
  ]);

  rmSync(evaluation.fileOf(3));
  const everything = studyOf({ folder }, []);
  expect(tableOf(everything, 'stages').rows.at(-1)[1]).toBe('4');
  expect(tableOf(everything, 'verifier').notes).toContain('1 run whose file was not found left out.');
});

test('variants are not pooled', () => {
  const { labels, evaluation, study } = labelled(1, ['a', 'b']);
  for (const variant of ['a', 'b']) labels.add(ONE, evaluation.at(0, 'plan', variant), firstError('planning'));
  expect(tableOf(study(), 'stages').columns).toEqual(['Stage', 'a: People', '%', 'b: People', '%']);
  expect(study('b').runs).toHaveLength(1);
  expect(() => study('c')).toThrow('It has a and b');
});

test("exports keep text as text and hold no path, and only people's values become edits", () => {
  const { say, study, folder } = labelled(2);
  say(ONE, 0, 'evidence/s1.1@0', 'perception', null, { rightValue: { value: 4 }, note: `=1+1, "x"\n${folder}/a.mp4` });
  say(PROGRAM, 1, 'evidence/s1.1@0', 'perception', null, { rightValue: { value: 5 } });
  const rows = Papa.parse(exportLabels(study(), 'csv'), { header: true, skipEmptyLines: true }).data;
  expect(rows).toMatchObject([{ note: `'=1+1, "x"\n…/a.mp4`, madeBy: 'person' }, { madeBy: 'program' }]);
  expect(exportLabels(study(), 'jsonl')).not.toContain(folder);
  expect(JSON.parse(exportLabels(study(), 'edits'))).toEqual({
    question: 'q0',
    node: 'evidence/s1.1@0',
    value: { value: 4 },
  });
});

test('the command prints the report, and writes the chart and the labels', async () => {
  const { say, folder } = labelled(2);
  say(ONE, 0, 'plan', 'planning', 'plan_completeness');
  const { stdout, stderr } = await retac(folder, ['labels', 'evaluation', '--chart', 'charts/stages.svg']);
  expect(stderr).toBe('');
  expect(stdout).toMatch(/Planning +The plan leaves something out +1 +100\.0/);
  expect(readFileSync(join(folder, 'charts/stages.svg'), 'utf8')).toContain('>Planning</text>');
  expect((await retac(folder, ['labels', '--export', 'jsonl'])).json()).toMatchObject({ stage: 'planning' });
  expect(await retac(folder, ['labels', 'nowhere'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('nowhere'),
  });
});
