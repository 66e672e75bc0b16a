// Failures by stage and by category. Programs and models each get a column, and are never added to people.
import type { Bars } from '../../evaluation/reports/chart';
import { share, type Quantity, type Table } from '../../evaluation/reports/table';
import { groupBy, sum, unique } from '../../lists';
import { count } from '../../text';
import { byPerson, credit } from '../authors';
import type { Finding } from '../label';
import type { Taxonomy } from '../taxonomy';
import { titlesOf } from '../wording';
import { firstErrorsIn, type Study } from './study';

type Fault = Pick<Finding, 'stage' | 'category'>;

/** A run counts once, so those who differ about it each carry a part of it. */
export const weighed = <T>(ofOneRun: readonly T[]) =>
  ofOneRun.map((item) => ({ ...item, weight: 1 / ofOneRun.length }));

export const weightOf = (items: readonly { weight: number }[]) => sum(items.map(({ weight }) => weight));

export const runCount = (value: number): Quantity => ({
  value,
  digits: Math.abs(value - Math.round(value)) < 1e-6 ? 0 : 1,
});

/** Those of `faults` that differ, in the taxonomy's order. What it no longer has comes last. */
export function inOrder({ stages }: Taxonomy, faults: readonly Fault[]) {
  const known = stages.flatMap(({ id, categories }) => [...categories, { id: null }].map((one) => [id, one.id].join()));
  const rankOf = ({ stage, category }: Fault) => {
    const rank = [category, null].map((one) => known.indexOf([stage, one].join())).find((index) => index >= 0);
    return rank ?? known.length;
  };
  return unique(faults.map(({ stage, category }) => ({ stage, category }))).sort((a, b) => rankOf(a) - rankOf(b));
}

export const stageTitle = (taxonomy: Taxonomy, stage: string | null) =>
  titlesOf(taxonomy, { stage, category: null }).stage ?? 'No stage';

function seriesOf({ runs }: Study) {
  const isMixed = new Set(runs.map(({ variant }) => variant)).size > 1;
  const votes = runs.flatMap((run) =>
    [...groupBy(firstErrorsIn(run), (label) => (byPerson(label) ? 'People' : credit(label)))].flatMap(([who, own]) =>
      weighed(own).map((vote) => ({ ...vote, series: isMixed && run.variant ? `${run.variant}: ${who}` : who })),
    ),
  );
  votes.sort((a, b) => Number(byPerson(b)) - Number(byPerson(a)) || a.series.localeCompare(b.series, 'en'));
  return [...groupBy(votes, ({ series }) => series)].map(([name, own]) => ({ name, votes: own, all: weightOf(own) }));
}

function notesOn({ runs, failures }: Study) {
  const labelled = runs.filter(({ conclusions }) => conclusions.some(byPerson));
  const unsure = labelled.filter((run) => !firstErrorsIn(run).some(byPerson)).length;
  const among =
    failures === undefined ? '' : `; there ${failures === 1 ? 'is' : 'are'} ${count(failures, 'wrong answer')}`;
  return [
    `People labelled ${count(labelled.length, 'run')}${among}.`,
    ...(unsure > 0 ? [`${count(unsure, 'run')} with only "unsure" left out.`] : []),
    ...(labelled.some((run) => firstErrorsIn(run).filter(byPerson).length > 1)
      ? ['A run counts once, split equally among the people who labelled it.']
      : []),
  ];
}

export function breakdownOf(study: Study) {
  const { taxonomy } = study;
  const series = seriesOf(study);
  const votes = series.flatMap((one) => one.votes);
  const figuresFor = (has: (vote: Fault) => boolean) =>
    series.map((one) => ({ part: weightOf(one.votes.filter(has)), all: one.all }));
  const cellsFor = (has: (vote: Fault) => boolean) =>
    figuresFor(has).flatMap(({ part, all }) => [runCount(part), share(part, all)]);
  const columns = series.flatMap(({ name }) => [name, '%']);
  const stages = unique(inOrder(taxonomy, votes).map(({ stage }) => stage));

  const byStage: Table = {
    name: 'stages',
    title: 'Where failures begin',
    columns: ['Stage', ...columns],
    rows: [
      ...stages.map((stage) => [stageTitle(taxonomy, stage), ...cellsFor((vote) => vote.stage === stage)]),
      ...(votes.length > 0 ? [['All', ...cellsFor(() => true)]] : []),
    ],
    notes: notesOn(study),
  };
  const byCategory: Table = {
    name: 'categories',
    title: 'By category',
    columns: ['Stage', 'Category', ...columns],
    rows: inOrder(taxonomy, votes).map((fault) => [
      stageTitle(taxonomy, fault.stage),
      titlesOf(taxonomy, fault).category ?? 'None',
      ...cellsFor(({ stage, category }) => stage === fault.stage && category === fault.category),
    ]),
    notes: [],
  };
  const figures = stages.map((stage) => figuresFor((vote) => vote.stage === stage));
  const chart: Bars = {
    kind: 'bars',
    title: byStage.title,
    x: 'Share of labelled failures, %',
    digits: 0,
    categories: stages.map((stage) => stageTitle(taxonomy, stage)),
    series: series.map(({ name, all }, index) => ({
      name: `${name}, n = ${Math.round(all)}`,
      values: figures.map((row) => (row[index]?.part ? { value: (100 * row[index].part) / all } : null)),
    })),
  };
  return { byStage, byCategory, chart };
}
