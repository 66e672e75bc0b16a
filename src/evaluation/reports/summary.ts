import type { Evaluation } from '../format';
import { hasFailed, meanCalls } from './behaviour';
import { formatTables } from './formats';
import { methodsOf, type Method } from './methods';
import { reportOf } from './report';
import { meanScores } from './statistics';

function figuresOf({ benchmark, outcomes, evaluation: { manifest } }: Method) {
  const scores = meanScores(benchmark, outcomes);
  return {
    overall: scores?.overall ?? null,
    tasks: scores?.tasks ?? {},
    questions: new Set(outcomes.map(({ question }) => question)).size,
    /** Runs that the scores lack, since the evaluation has not finished. */
    unasked: manifest.questions.length * manifest.trials - outcomes.length,
    failed: outcomes.filter(hasFailed).length,
    meanCalls: meanCalls(outcomes),
  };
}

/** What `retac eval` and `retac score` print. `json` has the first variant's figures, unrounded, and then each one's. */
export function summaryOf(evaluation: Evaluation, wrongBelow?: number) {
  const variants = methodsOf([evaluation]).map((method) => [method.variant.name, figuresOf(method)] as const);
  return {
    json: { ...variants[0]?.[1], oracle: evaluation.manifest.oracle, variants: Object.fromEntries(variants) },
    text: formatTables(reportOf([evaluation], wrongBelow).tables, 'text'),
  };
}
