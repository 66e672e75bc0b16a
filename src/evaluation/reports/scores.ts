import { groupBy } from '../../lists';
import type { Benchmark, Scores } from '../benchmark';
import type { Method } from './methods';
import { cautionsFor } from './sources';
import { intervalOf, paperScores, resample, RESAMPLES, scoreAt, type Answered } from './statistics';
import { IN_BRACKETS, type Cell, type Quantity, type Table } from './table';

export const INTERVAL_NOTE = `${IN_BRACKETS}, 95% intervals from ${RESAMPLES.toLocaleString('en-US')} resamples of whole scenes.`;

/** A set of answers' scores, as tables show them. */
export function measure(benchmark: Benchmark, answers: readonly Answered[]) {
  const scores = paperScores(benchmark, answers);
  const resamples = resample(benchmark, answers);
  function cell(task?: string): Quantity | null {
    const value = scoreAt(scores, task);
    if (value === undefined) return null;
    return { value, digits: 2, interval: intervalOf(resamples.map((one) => scoreAt(one, task))) };
  }
  return { scores, resamples, cell };
}

/** The tasks that have a score: those that the benchmark knows in its makers' order, then the rest by name. */
export function tasksIn({ headings }: Benchmark, all: readonly (Scores | undefined)[]) {
  const present = new Set(all.flatMap((scores) => Object.keys(scores?.tasks ?? {})));
  const known = Object.entries(headings).filter(([task]) => present.delete(task));
  const others = [...present].sort().map((task) => [task, task] as const);
  return [...known, ...others].map(([task, heading]) => ({ task, heading }));
}

/** Between the values as they are shown. */
export const difference = (before: Quantity | null | undefined, after: Quantity | null | undefined): Quantity | null =>
  before && after ? { value: after.value - before.value, digits: 2, signed: true } : null;

/** The papers' table: models by methods by tasks. */
export function scoresTable(benchmark: Benchmark, methods: readonly Method[]): Table {
  const measured = methods.map((method) => ({ ...method, ...measure(benchmark, method.outcomes) }));
  const everyTask = tasksIn(
    benchmark,
    measured.map(({ scores }) => scores),
  );
  const tasks = everyTask.length > 1 ? everyTask : [];
  const models = [...groupBy(measured, ({ model }) => model).values()];
  const hasRivals = models.some((own) => own.length > 1);
  const rows = models.flatMap((own) => {
    const grid = own.map(({ cell }) => [cell(), ...tasks.map(({ task }) => cell(task))]);
    return own.map(({ model, name }, index): Cell[] => {
      const [overall = null, ...rest] = (grid[index] ?? []).map((cell, column) => {
        const rivals = grid.flatMap((row) => row[column]?.value ?? []);
        return cell && { ...cell, best: cell.value === Math.max(...rivals) && cell.value > Math.min(...rivals) };
      });
      const change = index > 0 ? difference(grid[0]?.[0], overall) : null;
      return [model, name, overall, ...(hasRivals ? [change] : []), ...rest];
    });
  });
  const unscored = methods.some(({ outcomes }) => outcomes.some(({ score }) => score === null));
  return {
    name: 'scores',
    title: `Scores on ${benchmark.title}`,
    columns: ['Model', 'Method', 'Overall', ...(hasRivals ? ['Change'] : []), ...tasks.map(({ heading }) => heading)],
    rows,
    notes: [
      ...cautionsFor(methods),
      'In percent; a failed or missing answer scores 0.',
      INTERVAL_NOTE,
      hasRivals && "Change is from the model's first method.",
      methods.some(({ evaluation }) => evaluation.manifest.trials > 1) && 'Each trial is rounded, then their mean.',
      unscored && 'Questions with no known answer are not scored.',
    ].filter((note) => note !== false),
  };
}
