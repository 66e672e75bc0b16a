// How the debugger words a run.
import { isLocked } from '../../storage/lock';
import { brief } from '../../text';
import { viewOf } from '../view';
import { describeCost, spellAnswer, STATUS_MEANING } from '../wording';
import type { Walk } from './course';
import { END, isPending, type Place } from './places';

function summaryOf(place: Place) {
  const error = place.calls.find(({ outcome }) => outcome === 'failed')?.error;
  return brief(error === undefined ? (place.visit?.summary ?? 'under way') : `Failed: ${error}`, 300);
}

function endingOf({ file, history, branch: { id } }: Walk) {
  const { branch, choices, cost } = viewOf(history, id, isLocked(file));
  const { answer, note = STATUS_MEANING[branch.status] } = branch.result ?? {};
  const outcome = answer ? `${spellAnswer(answer, choices)}, ${branch.status}` : branch.status;
  return brief(`${outcome}. ${note} Branch ${id} spent ${describeCost(cost.new)}.`, 2000);
}

/** A line for the console, as the cursor passes a place. Criteria are left to their check's. */
export function lineFor(walk: Walk, place: Place) {
  if (place.ref === END) return endingOf(walk);
  if (isPending(place) || place.visit?.parent !== undefined) return undefined;
  const { edited, outcome } = place.visit ?? {};
  const note = edited ? ' (edited)' : outcome === 'reused' && place.depth === 0 ? ' (reused)' : '';
  return `${'  '.repeat(place.depth)}${place.ref}: ${summaryOf(place)}${note}`;
}
