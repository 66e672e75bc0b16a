import { inputError } from '../../errors';
import { count } from '../../text';
import { scorePredictions } from '../benchmarks/predictions';
import { findBenchmark } from '../benchmarks/registry';
import { isEvaluation, readEvaluation } from '../read';
import { formatTables } from './formats';
import { tasksIn } from './scores';
import { summaryOf } from './summary';

/** Scores one of our evaluations, or other tools' files taken together. */
export async function scoreFiles(name: string, paths: readonly string[]) {
  const benchmark = findBenchmark(name);
  const own = paths.find(isEvaluation);
  if (own !== undefined) {
    if (paths.length > 1) throw inputError('An evaluation is scored alone.', 'Use "retac report" for several.');
    const evaluation = readEvaluation(own);
    const actual = evaluation.manifest.benchmark;
    if (actual !== benchmark.name)
      throw inputError(`${own} is an evaluation of ${actual}.`, `Write "retac score ${actual}".`);
    return summaryOf(evaluation);
  }

  const predictions = await scorePredictions(benchmark, paths);
  const scores = benchmark.summarize(predictions);
  const unanswered = predictions.filter(({ answer }) => answer === null).length;
  const checked = predictions.filter(({ recorded }) => recorded !== undefined);
  const differing = checked
    .filter(({ score, recorded = 0 }) => !(Math.abs(score - recorded) < 1e-9))
    .map(({ id }) => id);
  const figure = (value: number | undefined) => (value === undefined ? null : { value, digits: 3 });
  const table = {
    name: 'scores',
    title: `Scores on ${benchmark.title}`,
    columns: ['Task', 'Score'],
    rows: [
      ['Overall', figure(scores.overall)],
      ...tasksIn(benchmark, [scores]).map(({ task }) => [task, figure(scores.tasks[task])]),
    ],
    notes: [
      `${count(predictions.length, 'question')}. No answer was found in ${unanswered}, which score 0.`,
      ...(checked.length > 0
        ? [`The file's own score agrees on ${checked.length - differing.length} of ${count(checked.length, 'row')}.`]
        : []),
    ],
  };
  return {
    json: { ...scores, questions: predictions.length, unanswered, checked: checked.length, differing },
    text: formatTables([table], 'text'),
  };
}
