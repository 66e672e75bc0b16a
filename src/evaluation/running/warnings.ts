import { groupBy } from '../../lists';
import { brief, count } from '../../text';
import type { Outcome } from '../format';
import { UNREACHED } from './answerer';

/** What went wrong on the way, the commonest causes first. */
export function warningsOf(outcomes: readonly Outcome[]) {
  const commonest = (reasons: string[], verb: string) =>
    [...groupBy(reasons, (reason) => brief(reason.replace(/\d+/g, ''), 40)).values()]
      .sort((a, b) => b.length - a.length)
      .slice(0, 3)
      .map((same) => `${count(same.length, 'run')} ${verb}: ${brief(same[0] ?? '', 400)}`);
  const failures = outcomes.flatMap(({ status, note = '' }) => (status === 'FAILED' ? note : []));
  const setbacks = outcomes.flatMap(({ setback }) => setback ?? []);
  const unedited = outcomes.flatMap(({ note }) => (note?.startsWith(UNREACHED) ? note : []));
  return [
    ...commonest(failures, 'failed'),
    ...commonest(setbacks, 'lacked a tool, which resuming tries again'),
    ...commonest(unedited, 'went without an edit'),
  ];
}
