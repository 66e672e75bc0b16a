// The ReTAC paper's analyses of its budget and its routing.
import { groupBy } from '../../lists';
import { mean } from '../benchmarks/averages';
import type { Outcome } from '../format';
import { meanCalls } from './behaviour';
import { apartFrom, isVerified, type Method } from './methods';
import { difference, INTERVAL_NOTE, measure } from './scores';
import { intervalOfChange } from './statistics';
import { whole, type Cell, type Quantity, type Table } from './table';

/** The paper goes up to this, and so does a method that was allowed more. */
const MOST_BUDGET = 3;

export interface BudgetPoint {
  budget: number;
  score: Quantity | null;
  calls: number;
}

/** How the run would have ended had `budget` recoveries been allowed. */
function endingAt(outcome: Outcome, budget: number) {
  const { task, subset, scene, trial, rounds, cost } = outcome;
  const round = rounds[budget];
  const { score, calls } = round?.recovery ? round : { score: outcome.score, calls: cost.calls };
  return { task, subset, scene, trial, score, calls };
}

/** A run with a large budget holds each smaller one's, so of methods that differ in nothing else the largest is used. */
export function budgetCurves(methods: readonly Method[]) {
  const recovering = methods.filter(({ outcomes }) => outcomes.some(({ rounds }) => rounds[0]?.recovery));
  const families = groupBy(recovering, (method) => method.evaluation.folder + apartFrom('budget', method));
  return [...families.values()].map((family) => {
    const method = family.reduce((most, one) => (one.settings.budget > most.settings.budget ? one : most));
    const most = method.settings.budget;
    const budgets = [...new Set([...Array(Math.min(most, MOST_BUDGET) + 1).keys(), most])];
    const points = budgets.map((budget): BudgetPoint => {
      const endings = method.outcomes.map((outcome) => endingAt(outcome, budget));
      return {
        budget,
        score: measure(method.benchmark, endings).cell(),
        calls: mean(endings.map(({ calls }) => calls)),
      };
    });
    return { method, points };
  });
}
export type BudgetCurve = ReturnType<typeof budgetCurves>[number];

export function budgetTable(curves: readonly BudgetCurve[]): Table {
  const isShort = curves.some(({ method }) => method.settings.budget < MOST_BUDGET);
  return {
    name: 'budget',
    title: 'Score and calls by recovery budget',
    columns: ['Model', 'Method', 'T', 'Overall', 'Calls'],
    rows: curves.flatMap(({ method: { model, name }, points }) =>
      points.map(({ budget, score, calls }) => [model, name, whole(budget), score, { value: calls, digits: 2 }]),
    ),
    notes: [
      'Each run is cut where T recovery actions would have ended it.',
      ...(isShort
        ? [`A method's rows end at its own budget: evaluate with --budget ${MOST_BUDGET} for all of them.`]
        : []),
    ],
  };
}

const slot = ({ trial, question }: Outcome) => `${trial} ${question}`;

/** Each forced route against the default's, on the subsets that the default's routing fixed in the same trial. */
export function routingTable(methods: readonly Method[]): Table {
  const defaults = methods.filter((method) => method.settings.route === 'residual' && isVerified(method));
  const rows = methods.flatMap((forced) => {
    if (forced.settings.route === 'residual') return [];
    const alike = defaults.filter((method) => apartFrom('route', method) === apartFrom('route', forced));
    const base = alike.find(({ evaluation }) => evaluation === forced.evaluation) ?? alike[0];
    if (!base) return [];
    const rivals = new Map(forced.outcomes.map((outcome) => [slot(outcome), outcome]));
    const paired = base.outcomes.filter((outcome) => rivals.has(slot(outcome)));
    return ['Direct', 'Refined'].flatMap((subset): Cell[][] => {
      const own = paired.filter(({ status }) => (status === 'DIRECT') === (subset === 'Direct'));
      if (own.length === 0) return [];
      const others = own.flatMap((outcome) => rivals.get(slot(outcome)) ?? []);
      const [before, after] = [measure(base.benchmark, own), measure(base.benchmark, others)];
      const change = difference(before.cell(), after.cell());
      const interval = intervalOfChange(before.resamples, after.resamples);
      const plain = (cell: Quantity | null) => cell && { ...cell, interval: undefined };
      const calls = [own, others].map((outcomes) => ({ value: meanCalls(outcomes), digits: 2 }));
      const scores = [plain(before.cell()), plain(after.cell()), change && { ...change, interval }];
      return [[forced.model, forced.name, subset, whole(own.length), ...scores, ...calls]];
    });
  });
  return {
    name: 'routing',
    title: 'Forcing the route',
    columns: ['Model', 'Method', 'Subset', 'Runs', 'Default', 'Forced', 'Change', 'Default calls', 'Forced calls'],
    rows,
    notes: ["A question's subset is the route that the default method took in the same trial.", INTERVAL_NOTE],
  };
}
