import type { Progress } from './worker/api';

/** A whole number from 0 to 100, or undefined for work that has no measure. */
export const percentOf = ({ done, total }: Progress) =>
  done !== undefined && total ? Math.min(100, Math.floor((100 * done) / total)) : undefined;

/** What follows a progress message: " (40%)", or nothing. */
export function percentNote(progress: Progress) {
  const percent = percentOf(progress);
  return percent === undefined ? '' : ` (${percent}%)`;
}
