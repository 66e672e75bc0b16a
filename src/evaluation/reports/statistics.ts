import { uniformFloat32 } from 'pure-rand/distribution/uniformFloat32';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { groupBy, sum } from '../../lists';
import type { Benchmark, Scored, Scores } from '../benchmark';
import { mean } from '../benchmarks/averages';
import type { Outcome } from '../format';
import { rounded, type Interval } from './table';

export const RESAMPLES = 1000;
const SEED = 20_260_101;

export type Answered = Pick<Outcome, 'task' | 'subset' | 'scene' | 'trial' | 'score'>;

const hasTruth = <T extends Answered>(one: T): one is T & { score: number } => one.score !== null;

/** The mean of the trials' scores; undefined if nothing has a truth. `round` is applied to each trial, then the mean. */
export function meanScores(benchmark: Benchmark, answers: readonly Answered[], round = (score: number) => score) {
  const trials = [...groupBy(answers.filter(hasTruth), ({ trial }) => trial).values()].map((trial) =>
    benchmark.summarize(trial),
  );
  if (trials.length === 0) return undefined;
  const average = (scores: number[]) => round(mean(scores.map(round)));
  const byTask = groupBy(
    trials.flatMap(({ tasks }) => Object.entries(tasks)),
    ([task]) => task,
  );
  return {
    overall: average(trials.map(({ overall }) => overall)),
    tasks: Object.fromEntries([...byTask].map(([task, scores]) => [task, average(scores.map(([, score]) => score))])),
  } satisfies Scores;
}

/** As the ReTAC paper's tables: each trial's percentage is rounded, and then their mean. */
export const paperScores = (benchmark: Benchmark, answers: readonly Answered[]) =>
  meanScores(benchmark, answers, (score) => rounded(score, 2));

/**
 * The scores of samples of whole scenes, drawn with replacement. The draws depend only on the set of scenes, so two
 * methods' resamples of the same questions are paired. There are none for a single scene.
 */
export function resample(benchmark: Benchmark, answers: readonly Answered[]): Scores[] {
  const scored = answers.filter(hasTruth);
  const names = [...new Set(scored.map(({ scene }) => scene))].sort();
  if (names.length < 2) return [];
  const places = new Map(names.map((name, index) => [name, index]));
  // Each task is reduced to its sums by scene, so that a resample is one pass over flat arrays.
  const cells = [...groupBy(scored, ({ task, subset = '' }) => `${subset}\n${task}`).values()].map((own) => {
    const byScene = [...groupBy(own, ({ scene }) => places.get(scene) ?? 0)].sort(([a], [b]) => a - b);
    return {
      task: own[0]?.task ?? '',
      subset: own[0]?.subset,
      scenes: Uint32Array.from(byScene, ([place]) => place),
      totals: Float64Array.from(byScene, ([, same]) => sum(same.map(({ score }) => score))),
      sizes: Float64Array.from(byScene, ([, same]) => same.length),
    };
  });
  const random = xoroshiro128plus(SEED);
  const drawn = new Uint32Array(names.length);
  return Array.from({ length: RESAMPLES }, () => {
    drawn.fill(0);
    for (let left = drawn.length; left > 0; left--) {
      const place = Math.floor(uniformFloat32(random) * drawn.length);
      drawn[place] = (drawn[place] ?? 0) + 1;
    }
    const sample: Scored[] = [];
    for (const { task, subset, scenes, totals, sizes } of cells) {
      let total = 0;
      let weight = 0;
      for (let at = 0; at < scenes.length; at++) {
        const times = drawn[scenes[at] ?? 0] ?? 0;
        total += times * (totals[at] ?? 0);
        weight += times * (sizes[at] ?? 0);
      }
      if (weight > 0) sample.push({ task, subset, score: total / weight, weight });
    }
    return benchmark.summarize(sample);
  });
}

/** The overall score, or a task's if it was asked. */
export const scoreAt = (scores: Scores | undefined, task?: string) =>
  task === undefined ? scores?.overall : scores && Object.hasOwn(scores.tasks, task) ? scores.tasks[task] : undefined;

/** The middle 95%. None if the values do not vary, which shows too few scenes rather than certainty. */
export function intervalOf(values: readonly (number | undefined)[]): Interval | undefined {
  const sorted = Float64Array.from(values.filter((value) => value !== undefined)).sort();
  const tail = Math.floor(sorted.length * 0.025);
  const [low, high] = [sorted[tail], sorted[sorted.length - 1 - tail]];
  return low !== undefined && high !== undefined && high - low > 1e-9 ? [low, high] : undefined;
}

/** Of the paired differences, after less before. */
export const intervalOfChange = (before: readonly Scores[], after: readonly Scores[], task?: string) =>
  intervalOf(
    after.map((scores, index) => {
      const [was, is] = [scoreAt(before[index], task), scoreAt(scores, task)];
      return was === undefined || is === undefined ? undefined : is - was;
    }),
  );

/** McNemar's exact test: the two-sided chance of a split this uneven, if either way were as likely. */
export function exactTest(fixed: number, broke: number) {
  const all = fixed + broke;
  // In logarithms, since 2^-all is 0 as a double from 1,075 on.
  let logTerm = -all * Math.LN2;
  let tail = 0;
  for (let k = 0; k <= Math.min(fixed, broke); k++) {
    tail += Math.exp(logTerm);
    logTerm += Math.log((all - k) / (k + 1));
  }
  return Math.min(1, 2 * tail);
}
