// How the debugger words a run.
import { brief } from '../../text';
import { viewOf } from '../view';
import { describeCost, spellAnswer, STATUS_MEANING } from '../wording';
import type { Walk } from './course';
import { END, isPending, type Place } from './places';

function outcomeOf({ history, branch: { result } }: Walk) {
  if (!result || result.status === 'FAILED') return result?.status ?? 'STOPPED';
  return `${spellAnswer(result.answer, history.header.choices)}, ${result.status}`;
}

function summaryOf(place: Place) {
  const error = place.calls.find(({ outcome }) => outcome === 'failed')?.error;
  return brief(error === undefined ? (place.visit?.summary ?? 'under way') : `Failed: ${error}`, 300);
}

function endingOf(walk: Walk) {
  const { branch, cost } = viewOf(walk.history, walk.branch.id);
  const meaning = brief(branch.result?.note ?? STATUS_MEANING[branch.status], 1000);
  return `${outcomeOf(walk)}. ${meaning} Branch ${branch.id} spent ${describeCost(cost.new)}.`;
}

/** A line for the console, as the cursor passes a place. Criteria are left to their check's. */
export function lineFor(walk: Walk, place: Place) {
  if (place.ref === END) return endingOf(walk);
  if (isPending(place) || place.visit?.parent !== undefined) return undefined;
  const { edited, outcome } = place.visit ?? {};
  const note = edited ? ' (edited)' : outcome === 'reused' && place.depth === 0 ? ' (reused)' : '';
  return `${'  '.repeat(place.depth)}${place.ref}: ${summaryOf(place)}${note}`;
}
