import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Labels } from '../../src/annotation/labels';
import { findBranch } from '../../src/graph/lookup';
import { readRun } from '../../src/storage/run-reader';
import { ROOT, scratch } from '../support/environment';

/** The perceiver misreads its record in round 0, the verifier objects to evidence/s1.1, and round 1 mends it. */
export const RUN = join(ROOT, 'test/fixtures/format-1.retac');

export const person = (annotator) => ({ annotator, madeBy: 'person' });
export const [ONE, TWO] = [person('annotator 1'), person('annotator 2')];
export const PROGRAM = { annotator: 'blame', madeBy: 'program' };

export const firstError = (stage, category = null, rest = {}) => ({ verdict: 'first-error', stage, category, ...rest });

export function open(file, branch = 'main') {
  const history = readRun(file);
  return { history, branch: findBranch(history, branch) };
}

export function workspace(folder = scratch()) {
  return { folder, labels: new Labels({ folder }) };
}

/** An evaluation of copies of the one run, each with an identity of its own. `scores` has one for each question. */
export function evaluationIn(parent, scores, variants = ['retac']) {
  const folder = join(parent, 'evaluation');
  mkdirSync(join(folder, 'runs'), { recursive: true });
  const [header, ...entries] = readFileSync(RUN, 'utf8').split('\n');
  const questions = scores.map((_, index) => `q${index}`);
  const outcomes = variants.flatMap((variant) =>
    questions.map((question, index) => {
      const shared = { question, task: `task ${index % 2}`, metric: 'exact' };
      const run = `runs/${variant}-${question}.retac`;
      const own = { ...JSON.parse(header), id: run, truth: { ...shared, benchmark: 'table', answer: 'A' } };
      writeFileSync(join(folder, run), [JSON.stringify(own), ...entries].join('\n'));
      const result = { status: 'VERIFIED', answer: 'C', recoveries: 1, truth: 'A', score: scores[index] };
      const cost = { calls: 0, input: 0, cached: 0, output: 0, dollars: null };
      return { ...shared, ...result, scene: 's', variant, trial: 0, text: '', run, branch: 'main', cost, rounds: [] };
    }),
  );
  const manifest = {
    ...{ format: 'retac-evaluation', version: 1, created: '', benchmark: 'table', data: '', media: null },
    ...{ frames: 32, trials: 1, questions, versions: {}, oracle: false },
    variants: variants.map((name) => ({ name, agent: 'retac', madeBy: 'scripted', options: {}, templates: {} })),
  };
  writeFileSync(join(folder, 'evaluation.json'), JSON.stringify(manifest));
  writeFileSync(
    join(folder, 'results.jsonl'),
    outcomes
      .toReversed()
      .map((one) => `${JSON.stringify(one)}\n`)
      .join(''),
  );
  const fileOf = (index, variant = variants[0]) => join(folder, `runs/${variant}-q${index}.retac`);
  return { folder, fileOf, at: (index, node, variant) => ({ ...open(fileOf(index, variant)), node }) };
}
