import { groupBy } from '../../lists';
import type { Evaluation } from '../format';
import { WRONG_BELOW } from '../scoring';
import { budgetCurves, budgetTable, routingTable, type BudgetCurve } from './ablations';
import { costTable, meanCalls, recoveriesTable, verdictsTable } from './behaviour';
import type { Chart } from './chart';
import { methodsOf, titleOf, type Method } from './methods';
import { scoresTable } from './scores';
import { sourcesFor } from './sources';
import { isQuantity, type Table } from './table';

export interface Report {
  /** For each benchmark, its scores and then whichever of the others have rows. */
  tables: Table[];
  charts: { name: string; chart: Chart; sources: string[] }[];
}

/** Both are drawn from the tables' own figures. */
function chartsOf(methods: readonly Method[], scores: Table, curves: readonly BudgetCurve[]): Record<string, Chart> {
  const oneModel = new Set(methods.map(({ model }) => model)).size === 1;
  const nameOf = (method: Method) => (oneModel ? method.name : titleOf(method));
  const rowOf = ({ model, name }: Method) => scores.rows.find((row) => row[0] === model && row[1] === name) ?? [];
  const firstTask = scores.columns[3] === 'Change' ? 4 : 3;
  const on = `${methods[0]?.benchmark.title ?? ''}${oneModel ? ` with ${methods[0]?.model ?? ''}` : ''}`;

  const series = methods.map((method) => {
    const curve = curves.find((one) => one.method === method);
    const ends = curve?.points.map((point) => ({ ...point, label: `T=${point.budget}` })) ?? [
      { score: rowOf(method)[2], calls: meanCalls(method.outcomes), label: '' },
    ];
    const points = ends.flatMap(({ score, calls, label }) =>
      isQuantity(score) ? { x: calls, y: score.value, interval: score.interval, label } : [],
    );
    return { name: nameOf(method), points };
  });
  if (series.every(({ points }) => points.length === 0)) return {};
  const plot: Chart = {
    kind: 'plot',
    title: `Score against calls on ${on}`,
    x: 'Model calls per question',
    y: 'Overall score (%)',
    series,
  };
  const bars: Chart = {
    kind: 'bars',
    title: `Score by task on ${on}`,
    x: 'Score (%)',
    digits: 1,
    categories: scores.columns.slice(firstTask),
    series: methods.map((method) => ({
      name: nameOf(method),
      values: rowOf(method)
        .slice(firstTask)
        .map((cell) => (isQuantity(cell) ? cell : null)),
    })),
  };
  return { 'score-against-calls': plot, ...(bars.categories.length > 0 && { 'score-by-task': bars }) };
}

export function reportOf(evaluations: readonly Evaluation[], wrongBelow = WRONG_BELOW): Report {
  const byBenchmark = groupBy(methodsOf(evaluations), ({ benchmark }) => benchmark);
  const parts = [...byBenchmark].map(([benchmark, methods]) => {
    const sources = sourcesFor(methods);
    const scores = scoresTable(benchmark, methods);
    const curves = budgetCurves(methods);
    const others = [
      costTable(methods),
      verdictsTable(methods, wrongBelow),
      recoveriesTable(methods, wrongBelow),
      budgetTable(curves),
      routingTable(methods),
    ].flatMap((table) => (table.rows.length > 0 ? { ...table, title: `${table.title} on ${benchmark.title}` } : []));
    const suffix = byBenchmark.size > 1 ? `-${benchmark.name}` : '';
    return {
      tables: [scores, ...others].map((table) => ({ ...table, sources })),
      charts: Object.entries(chartsOf(methods, scores, curves)).map(([name, chart]) => ({
        name: name + suffix,
        chart,
        sources,
      })),
    };
  });
  return { tables: parts.flatMap(({ tables }) => tables), charts: parts.flatMap(({ charts }) => charts) };
}
