import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { evaluation, lines, outcome, save } from '../evaluation/made-up';
import { retac } from '../support/cli';
import { scratch, testData } from '../support/environment';

const score = (name, ...files) => retac(scratch(), ['score', name, '--json', '--predictions', ...files]);

test("a published lmms-eval log gets its own scores, and each row's", async (context) => {
  const stem = testData(context, 'vsi-predictions/20250526_203752');
  const ours = (await score('vsi-bench', `${stem}_samples_vsibench.jsonl`)).json();
  expect(ours).toMatchObject({ questions: 2387, checked: 2387, differing: [] });
  expect(ours.overall.toFixed(3)).toBe('35.478');
  const published = JSON.parse(readFileSync(`${stem}_results.json`, 'utf8')).results.vsibench['vsibench_score,none'];
  for (const [name, value] of Object.entries(published)) {
    expect(ours.tasks[name.replace(/_(accuracy|MRA.*)$/, '')] ?? ours[name], name).toBeCloseTo(100 * value, 9);
  }
});

test("CV-Bench's printed scores come from its replies", async (context) => {
  const stems = ['2D', '3D'].map((half) => testData(context, `cv-bench/gpt-4.1_CV-Bench-${half}`));
  const ours = (await score('cv-bench', ...stems.map((stem) => `${stem}.jsonl`))).json();
  expect(ours).toMatchObject({ questions: 2638, checked: 2638, differing: [] });
  for (const stem of stems) {
    const [{ split, Overall, ...parts }] = Papa.parse(readFileSync(`${stem}_acc.csv`, 'utf8'), { header: true }).data;
    for (const [name, value] of Object.entries({ [split]: Overall, ...parts })) {
      expect(ours.tasks[name], name).toBeCloseTo(100 * value, 9);
    }
  }
  expect(ours.overall).toBeCloseTo((ours.tasks['2D'] + ours.tasks['3D']) / 2, 9);
});

test('a missing prediction is wrong, and never becomes A', async () => {
  const file = join(scratch(), 'rows.jsonl');
  const rows = ['a.', null, ''].map((prediction, id) => ({
    id,
    question_type: 't',
    ground_truth: 'A',
    prediction,
    hit: 1,
  }));
  writeFileSync(file, lines(rows));
  const scored = (await score('vsi-bench', file)).json();
  expect(scored).toMatchObject({ overall: 100 / 3, questions: 3, unanswered: 2, differing: ['1', '2'] });
  expect(await score('vsi-bench', file, file)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/repeats the id/),
  });
});

test('score, report and compare on evaluations', async () => {
  const folder = scratch();
  const made = (scores) => evaluation(scores.map((one, id) => outcome(id, one, { task: id < 2 ? 'near' : 'far' })));
  save(join(folder, 'old'), made([1, 0, 0, 0]));
  save(join(folder, 'new'), made([0, 1, 1, 1]));
  const run = (line) => retac(folder, line.split(' '));

  expect((await run('score table --predictions old/results.jsonl --json')).json()).toMatchObject({
    overall: 25,
    tasks: { near: 50, far: 0 },
    questions: 4,
  });
  const csv = await run('report old new --format csv --no-intervals --charts figures');
  expect(csv.stdout).toMatch(/^Model,Method,Overall,Change,far,near,Source\n.*\nscripted,retac \(new\),75,50,100,50,/);
  expect(readdirSync(join(folder, 'figures'))).toEqual(['score-against-calls.svg', 'score-by-task.svg']);
  const [compared] = (await run('compare old new --json')).json().comparisons;
  expect(compared).toMatchObject({ fixed: ['1', '2', '3'], broke: ['0'], p: expect.closeTo(0.625, 9) });
  expect(await run('report old --table routing')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/There are scores, cost/),
  });
});
