import { Try } from '../../graph/entries';
import type { History, Journal } from '../../graph/history';

/** Stands where a branch's id would, so that no branch counts a copied call as newly spent. */
const COPIED = '(reused)';

/** Copies a call from another run when a replay first needs one of its results, with its tries and their cost. */
export const recallFrom = (others: readonly History[]) => (key: string, journal: Journal) => {
  const other = others.find(({ results }) => results.has(key));
  const call = other?.results.get(key)?.call;
  if (!other || call === undefined) return;
  const { request, tries = [], ms = 0 } = other.calls.get(call) ?? {};
  const made = tries.map((one) => Try.parse(one));
  const accepted = made.at(-1)?.outcome === 'accepted' ? made.pop() : undefined;
  const results = [...other.results].filter(
    ([its, result]) => result.call === call && !journal.history.results.has(its),
  );
  const values = Object.fromEntries(results.map(([its, { value }]) => [its, value]));
  // A kill between these lines must not count the failed tries twice.
  if (!journal.history.calls.has(call)) {
    journal.append({ type: 'request', call, request });
    for (const failed of made) journal.append({ type: 'try', call, branch: COPIED, try: failed });
  }
  journal.append({ type: 'results', call, branch: COPIED, values, try: accepted, ms });
};
