import { inputError } from '../../errors';
import { groupBy } from '../../lists';
import { brief, count, listed } from '../../text';
import { mean } from '../benchmarks/averages';
import type { Evaluation, Outcome } from '../format';
import { isWrong, WRONG_BELOW } from '../scoring';
import { meanCalls, wrongNote } from './behaviour';
import { methodsOf, namerOf, type Method } from './methods';
import { difference, INTERVAL_NOTE, measure, tasksIn } from './scores';
import { cautionsFor, sourcesFor } from './sources';
import { exactTest, intervalOfChange } from './statistics';
import { tidied, type Cell, type Table } from './table';

/** A question that was fixed or that broke, with a trial of each side that shows it. */
export interface Changed {
  question: string;
  change: 'fixed' | 'broke';
  before: Outcome;
  after: Outcome;
}

export interface Choice {
  /** The variants to pair. Without them, each is paired with its namesake, or else the first with the first. */
  before?: string | undefined;
  after?: string | undefined;
  wrongBelow?: number | undefined;
}

function pairMethods(evaluations: [Evaluation, Evaluation], { before, after }: Choice) {
  const all = methodsOf(evaluations[0].folder === evaluations[1].folder ? [evaluations[0]] : evaluations);
  const [earlier = [], later = []] = evaluations.map(({ folder }) =>
    all.filter(({ evaluation }) => evaluation.folder === folder),
  );
  const named = (methods: Method[], name: string | undefined) => {
    const found = methods.find(({ variant }) => name === undefined || variant.name === name);
    if (found) return found;
    throw inputError(
      `There is no variant "${name ?? ''}".`,
      `It has ${listed(methods.map(({ variant }) => variant.name))}.`,
    );
  };
  const namesakes = earlier.flatMap((one) =>
    later.filter(({ variant }) => variant.name === one.variant.name).map((other) => [one, other] as const),
  );
  const isChosen = before !== undefined || after !== undefined;
  return isChosen || namesakes.length === 0 ? [[named(earlier, before), named(later, after)] as const] : namesakes;
}

function pairQuestions(before: Method, after: Method, wrongBelow: number) {
  // Two tables may give one id to different questions.
  const trialsOf = ({ outcomes }: Method) =>
    groupBy(
      outcomes.filter(({ score }) => score !== null),
      ({ question, text, truth, task, scene }) => JSON.stringify([question, text, truth, task, scene]),
    );
  const [earlier, later] = [trialsOf(before), trialsOf(after)];
  const pairs = [...earlier].flatMap(([key, was]) => {
    const is = later.get(key);
    return is ? { was, is } : [];
  });
  const wrong = ({ score }: Outcome) => isWrong(score, wrongBelow);
  const changed = pairs.flatMap(({ was, is }): Changed[] => {
    const gain = mean(was.map((one) => Number(wrong(one)))) - mean(is.map((one) => Number(wrong(one))));
    const [shownBefore, shownAfter] = [
      was.find((one) => wrong(one) === gain > 0),
      is.find((one) => wrong(one) !== gain > 0),
    ];
    if (gain === 0 || !shownBefore || !shownAfter) return [];
    return [
      { question: shownAfter.question, change: gain > 0 ? 'fixed' : 'broke', before: shownBefore, after: shownAfter },
    ];
  });
  changed.sort(
    (a, b) => b.change.localeCompare(a.change) || a.question.localeCompare(b.question, 'en', { numeric: true }),
  );
  return { pairs, changed, unpaired: earlier.size + later.size - 2 * pairs.length };
}

function compareMethods(before: Method, after: Method, wrongBelow: number) {
  const { benchmark } = before;
  const { pairs, changed, unpaired } = pairQuestions(before, after, wrongBelow);
  const [earlier, later] = [pairs.flatMap(({ was }) => was), pairs.flatMap(({ is }) => is)];
  const [was, is] = [measure(benchmark, earlier), measure(benchmark, later)];
  const row = (heading: string, task?: string): Cell[] => {
    const cells = [was.cell(task), is.cell(task)].map((cell) => cell && { ...cell, interval: undefined });
    const change = difference(cells[0], cells[1]);
    return [heading, ...cells, change && { ...change, interval: intervalOfChange(was.resamples, is.resamples, task) }];
  };
  const [fixed = [], broke = []] = ['fixed', 'broke'].map((kind) =>
    changed.filter(({ change }) => change === kind).map(({ question }) => question),
  );
  const p = exactTest(fixed.length, broke.length);
  const calls = { before: meanCalls(earlier), after: meanCalls(later) };
  const tasks = tasksIn(benchmark, [was.scores, is.scores]);
  const sources = sourcesFor([before, after]);
  const versus = `from ${[before, after].map(namerOf([before, after])).join(' to ')}`;
  const test = `exact McNemar test, p ${p < 0.001 ? '< 0.001' : `= ${p.toFixed(3)}`}`;
  const verdict = `${fixed.length} fixed, ${broke.length} broke, of ${count(pairs.length, 'paired question')} (${test}).`;
  const tables: Table[] = [
    {
      name: 'change',
      title: `Change on ${benchmark.title} ${versus}`,
      columns: ['Task', 'Before', 'After', 'Change'],
      rows: [
        row('Overall'),
        ...(tasks.length > 1 ? tasks.map(({ task, heading }) => row(heading, task)) : []),
        [
          'Calls',
          ...[calls.before, calls.after].map((value) => ({ value, digits: 2 })),
          { value: calls.after - calls.before, digits: 2, signed: true },
        ],
      ],
      notes: [
        ...cautionsFor([before, after]),
        verdict,
        ...(unpaired > 0 ? [`Left out: ${count(unpaired, 'question')} that only one of them answered.`] : []),
        `${INTERVAL_NOTE} The test takes questions to be independent, and the intervals do not.`,
      ],
      sources,
    },
    {
      name: 'questions',
      title: `Fixed and broken ${versus}`,
      columns: ['Change', 'Id', 'Question', 'Truth', 'Before', 'After'],
      rows: changed.map(({ change, question, before: old, after: now }) => [
        change,
        question,
        brief(now.text, 60),
        now.truth,
        old.answer,
        now.answer,
      ]),
      notes: [`A question is fixed when fewer of its trials are wrong. ${wrongNote(wrongBelow)}`],
      sources,
    },
  ];
  const figures = {
    before: { variant: before.variant.name, ...was.scores, meanCalls: calls.before },
    after: { variant: after.variant.name, ...is.scores, meanCalls: calls.after },
    change: difference(was.cell(), is.cell())?.value ?? null,
    interval: intervalOfChange(was.resamples, is.resamples) ?? null,
    questions: pairs.length,
    fixed,
    broke,
    p,
  };
  return { figures, changed, verdict, tables: tables.filter(({ rows }) => rows.length > 0).map(tidied) };
}

/** Pairs two evaluations by question, or two variants of one. */
export function compareEvaluations(before: Evaluation, after: Evaluation, choice: Choice = {}) {
  if (before.manifest.benchmark.replace(/-debiased$/, '') !== after.manifest.benchmark.replace(/-debiased$/, '')) {
    throw inputError(
      `One evaluation is of ${before.manifest.benchmark} and the other of ${after.manifest.benchmark}.`,
      'Compare two of the same benchmark.',
    );
  }
  return pairMethods([before, after], choice).map(([was, is]) =>
    compareMethods(was, is, choice.wrongBelow ?? WRONG_BELOW),
  );
}
