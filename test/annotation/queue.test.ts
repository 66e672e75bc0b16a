import { rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { failuresOf } from '../../src/annotation/failures';
import { Queue } from '../../src/annotation/queue';
import { readEvaluation } from '../../src/evaluation/read';
import { evaluationIn, firstError, ONE, PROGRAM, TWO, workspace } from './support';

function queued(scores) {
  const { folder, labels } = workspace();
  const evaluation = evaluationIn(folder, scores);
  const failures = (choice = {}) => failuresOf(readEvaluation(evaluation.folder), choice);
  const said = () => labels.all().labels.map(({ context, stage }) => `${context.question} ${stage}`);
  return { labels, evaluation, failures, said, start: (author = ONE) => new Queue(failures(), labels, author) };
}

test('it takes the wrong answers in order, and resumes for each annotator where they left off', () => {
  const { start, labels, evaluation, failures } = queued([0, 1, 0.2, null, 0.5, 0]);
  expect(failures().map(({ question }) => question)).toEqual(['q0', 'q2', 'q5']);
  expect(failures({ questions: ['q1', 'q5'] })).toHaveLength(1);
  labels.add(PROGRAM, evaluation.at(2, 'plan'), firstError('planning'));
  const queue = start();
  queue.conclude({ node: 'plan' }, firstError('planning'));
  queue.move(1);
  queue.conclude({}, { verdict: 'unsure', stage: null, category: null });
  expect(queue.view()).toMatchObject({ position: 1, done: [true, false, true] });
  expect(start().view()).toMatchObject({ position: 1, done: [true, false, true], canUndo: false });
  expect(start(TWO).view()).toMatchObject({ position: 0, done: [false, false, false] });
});

test('labelling a failure again replaces the first answer, and undo brings it back', () => {
  const { start, said } = queued([0, 0]);
  const queue = start();
  queue.conclude({ node: 'plan' }, firstError('planning'));
  queue.move(-1);
  queue.conclude({ node: 'native' }, firstError('native'));
  expect(said()).toEqual(['q0 native']);
  queue.undo();
  expect(said()).toEqual(['q0 planning']);
  queue.undo();
  expect(said()).toEqual([]);
  expect(queue.view()).toMatchObject({ position: 0, done: [false, false], canUndo: false });
});

test('a run that is gone or damaged is left out, with the reason', () => {
  const { start, evaluation } = queued([0, 0, 0, 0]);
  rmSync(evaluation.fileOf(0));
  writeFileSync(evaluation.fileOf(2), 'text');
  const queue = start();
  queue.conclude({ node: 'plan' }, firstError('planning'));
  expect(queue.current.question).toBe('q3');
  expect(queue.view()).toMatchObject({
    done: [true, false],
    skipped: [expect.stringContaining('no such file'), expect.stringContaining('is not a run')],
  });
});

test('a sample has every task, and is the same for the same seed', () => {
  const { failures } = queued([...Array(20).keys()].map((index) => Number(index % 2 === 1 && index > 1)));
  const sample = (seed) => failures({ sample: 4, seed }).map(({ question }) => question);
  expect(sample(1)).toHaveLength(4);
  expect(sample(1)).toContain('q1');
  expect(sample(1)).toEqual(sample(1));
  expect(sample(1)).not.toEqual(sample(2));
});
