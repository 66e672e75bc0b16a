import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findBenchmark } from '../../../src/evaluation/benchmarks/registry';
import { ROOT, scratch, testData } from '../../support/environment';
import { lines } from '../made-up';

const FIXTURES = join(ROOT, 'test/fixtures/benchmarks');
const read = (name, data = FIXTURES, media) => findBenchmark(name).read(data, media);
function fileOf(text) {
  const file = join(scratch(), 'rows');
  writeFileSync(file, text);
  return file;
}

test('VSI-Bench and its debiased part', async (context) => {
  const [data, media] = [testData(context, 'vsi-bench'), testData(context, 'vsi-scenes')];
  const all = await read('vsi-bench', data, media);
  expect(all).toHaveLength(5130);
  expect(await read('vsi-bench-debiased', data)).toHaveLength(2362);
  expect(all.filter(({ choices, metric }) => (choices.length === 0) !== (metric === 'relative'))).toEqual([]);
  expect(all.filter(({ choices }) => choices.some((text) => /^[A-D]\. /.test(text)))).toEqual([]);
  const mediaOf = (name) => all.find(({ scene }) => scene === name).media;
  expect(['scene0088_01', '47334096'].flatMap(mediaOf)).toEqual(
    ['scannet/scene0088_01.webm', 'arkitscenes/47334096'].map((path) => join(media, path)),
  );
});

test("MindCube's real rows", async (context) => {
  const questions = await read('mindcube', testData(context, 'mindcube-samples/MindCube_tinybench_3rows.jsonl'));
  expect(questions.map(({ task, choices, media, text }) => [task, choices.length, media.length, text.at(-1)])).toEqual([
    ['rotation', 3, 3, '?'],
    ['rotation', 3, 3, '?'],
    ['around', 4, 2, '?'],
  ]);
});

test('MMSI-Bench: choices leave the question, and images are read from any row group when asked for', async () => {
  const questions = await read('mmsi-bench');
  expect(questions[1]).toMatchObject({
    id: '1',
    task: 'Positional Relationship (Cam.–Obj.)',
    text: 'I stand at point A. Where is the kiln?',
    choices: ['Left, then ahead', 'Behind shed A', 'Right'],
  });
  const images = await Promise.all([4, 0, 3, 2].map((index) => questions[index].media()));
  expect(images.map((own) => own.map((bytes) => bytes.at(-1)).join())).toEqual(['8,9', '0,1', '6,7', '4,5']);
  expect([...images[1][0]]).toEqual([0x89, 0x50, 0x4e, 0x47, 0xff, 0]);
});

test('CV-Bench', async () => {
  const [, question] = await read('cv-bench');
  expect(question).toMatchObject({ id: '3D/1', subset: 'Omni3D', truth: 'B', choices: ['1', '3'] });
  expect(question.text).toBe('How many kilns? Select from the following choices.');
  expect((await question.media()).map((bytes) => bytes.at(-1))).toEqual([1]);
});

test('STI-Bench: a time window, ids that repeat, and candidates as a map or as JSON text', async () => {
  const questions = await read('sti-bench', FIXTURES, '/clips');
  expect(questions.map(({ id }) => id)).toEqual(['000101.mp4#1', 'yard.mp4#1', 'yard.mp4#1#2']);
  const choices = ['0 m', '1 m', '2 m', '3 m', '4 m'];
  expect(questions[1]).toMatchObject({ text: 'From 0 s to 2.5 s. How far?', choices, media: ['/clips/yard.mp4'] });
  const row = { Video: 'a', ID: 1, Task: 't', Question: 'q', Answer: 'A', time_start: 0, time_end: 1 };
  const [asText] = await read('sti-bench', fileOf(lines([{ ...row, Candidates: '{"B": "far", "A": "near"}' }])));
  expect(asText.choices).toEqual(['near', 'far']);
});

test('SPBench keeps its halves apart', async () => {
  const questions = await read('spbench', FIXTURES, '/m');
  expect(questions.map(({ id, metric }) => `${id} ${metric}`).join()).toBe(
    'SI/0 relative,SI/1 exact,MV/0 relative,MV/1 exact',
  );
  expect(questions[3].media).toEqual(['/m/SPBench-MV-images/007/0.jpg', '/m/SPBench-MV-images/007/9.jpg']);
  const scored = [...questions, questions[0]].map((one, index) => ({ ...one, score: [1, 0, 1, 1, 0][index] }));
  expect(findBenchmark('spbench').summarize(scored)).toMatchObject({ overall: 62.5, tasks: { SI: 25, MV: 100 } });
});

test('OmniSpatial: ids start again in each task, and answers count from 0', async () => {
  const row = { id: '7_1', question: 'Who moves?', options: ['me', 'you'], answer: 1 };
  const rows = ['Dynamic_Reasoning', 'Perspective_Taking'].map((task_type) => ({ ...row, task_type }));
  const [, question] = await read('omnispatial', fileOf(JSON.stringify(rows, null, 2)), '/m');
  expect(question).toMatchObject({ id: 'Perspective_Taking/7_1', truth: 'B', media: ['/m/Perspective_Taking/7.png'] });
});

test("MindCube's translation setting is left out", async () => {
  const rows = ['among_1', 'translation_1'].map((id) => ({ id, question: 'q', images: ['a/b.png'], gt_answer: 'A' }));
  expect((await read('mindcube', fileOf(lines(rows)))).map(({ task }) => task)).toEqual(['among']);
});

test('bad rows are named', async () => {
  const row = { id: 1, dataset: 'd', scene_name: 's', question_type: 't', question: 'q', ground_truth: 'A' };
  const refused = (rows, name = 'vsi-bench') => expect(read(name, fileOf(lines(rows)))).rejects;
  await refused([row, { ...row, id: '1' }]).toThrow(/rows:2 repeats the id "1"/);
  await refused([row], 'vsi-bench-debiased').toThrow(/has no column "pruned"/);
  await refused([row, { ...row, id: 2, question: null }]).toThrow(/rows:2: question: it is empty/);
  await refused([{ ...row, scene_name: '../../private' }]).toThrow(/not inside the media folder/);
  await refused([]).toThrow(/has no rows/);
  await expect(read('vsi-bench', fileOf('PAR1 and no more'))).rejects.toThrow(/as Parquet/);
  await expect(read('omnispatial')).rejects.toThrow(/without OmniSpatial's data.json/);
});

test.each([
  ['vsi-bench', '1.5. metres', '1.5'],
  ['sti-bench', 'I pick (d), not A', 'D'],
  ['mmsi-bench', 'A bike is there, so ``C``', 'C'],
  ['mmsi-bench', 'A bike', null],
  ['mindcube', 'A. is wrong. <answer>B. door</answer>', 'B'],
  ['omnispatial', 'Answer: A. No, answer: c', 'C'],
  ['omnispatial', 'I cannot tell', null],
  ['cv-bench', 'A or B? The answer is (B).', 'B'],
  ['cv-bench', 'It is the shed.', 'B'],
  ['cv-bench', 'Neither A nor B.', null],
])('%s reads %j as %j', (name, reply, answer) => {
  expect(findBenchmark(name).extract(reply, { choices: ['kiln', 'shed'] })).toBe(answer);
});
