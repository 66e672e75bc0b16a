import { groupBy } from '../../lists';
import type { Evaluation } from '../format';
import { WRONG_BELOW } from '../scoring';
import { budgetCurves, budgetTable, routingTable, type BudgetCurve } from './ablations';
import { costTable, meanCalls, recoveriesTable, verdictsTable } from './behaviour';
import type { Chart } from './chart';
import { methodsOf, namerOf, type Method } from './methods';
import { scoresTable } from './scores';
import { sourcesFor } from './sources';
import { isQuantity, tidied, type Table } from './table';

export interface Report {
  /** For each benchmark, its scores and then whichever of the others have rows. */
  tables: Table[];
  charts: { name: string; chart: Chart; sources: string[] }[];
}

/** With more methods than this, bars by task are harder to read than the table. */
const MOST_BARS = 3;

/** They are drawn from the tables' own figures. */
function chartsOf(methods: readonly Method[], scores: Table, curves: readonly BudgetCurve[]): Record<string, Chart> {
  const nameOf = namerOf(methods);
  const cellsOf = ({ model, name }: Method) =>
    (scores.rows.find((row) => row[0] === model && row[1] === name) ?? []).map((cell) =>
      isQuantity(cell) ? cell : null,
    );
  const firstTask = scores.columns[3] === 'Change' ? 4 : 3;
  const [first] = methods;
  const on = `on ${first?.benchmark.title ?? ''}${first && nameOf(first) === first.name ? ` (${first.model})` : ''}`;
  const axes = { kind: 'plot', x: 'Model calls per question', y: 'Overall score (%)' } as const;

  const points = methods.map((method) => {
    const [, , overall] = cellsOf(method);
    const point = overall && { x: meanCalls(method.outcomes), y: overall.value, interval: overall.interval };
    return { name: nameOf(method), points: point ? [point] : [] };
  });
  if (points.every((series) => series.points.length === 0)) return {};
  const charts: Record<string, Chart> = {
    'score-against-calls': { ...axes, title: `Score against calls ${on}`, series: points },
  };
  if (curves.length > 0) {
    // Every method has a series, so that it has one colour in all the charts.
    const series = methods.map((method) => ({
      name: nameOf(method),
      points: (curves.find((curve) => curve.method === method)?.points ?? []).flatMap(({ budget, score, calls }) =>
        score ? { x: calls, y: score.value, label: `T=${budget}` } : [],
      ),
    }));
    charts['score-by-budget'] = { ...axes, title: `Recovery budget ${on}`, series };
  }
  if (firstTask < scores.columns.length && methods.length <= MOST_BARS) {
    const series = methods.map((method) => ({ name: nameOf(method), values: cellsOf(method).slice(firstTask) }));
    const categories = scores.columns.slice(firstTask);
    charts['score-by-task'] = {
      kind: 'bars',
      title: `Score by task ${on}`,
      x: 'Score (%)',
      digits: 1,
      categories,
      series,
    };
  }
  return charts;
}

export function reportOf(evaluations: readonly Evaluation[], wrongBelow = WRONG_BELOW): Report {
  const byBenchmark = groupBy(methodsOf(evaluations), ({ benchmark }) => benchmark.title);
  const parts = [...byBenchmark.values()].flatMap((methods, index) => {
    const benchmark = methods[0]?.benchmark;
    if (!benchmark) return [];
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
    const suffix = byBenchmark.size > 1 ? `-${index + 1}-${benchmark.name}` : '';
    return {
      tables: [scores, ...others].map((table) => ({ ...tidied(table), sources })),
      charts: Object.entries(chartsOf(methods, scores, curves)).map(([name, chart]) => ({
        name: name + suffix,
        chart,
        sources,
      })),
    };
  });
  return { tables: parts.flatMap(({ tables }) => tables), charts: parts.flatMap(({ charts }) => charts) };
}
