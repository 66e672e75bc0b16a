// Phrases that the command line and the editor share.
import type { Cost } from '../graph/cost';
import type { Forecast } from '../graph/forecast';
import { count, letter } from '../text';
import type { BranchView } from './view';

export const STATUS_MEANING: Record<BranchView['status'], string> = {
  DIRECT: 'The first look settled every requirement; nothing was checked.',
  VERIFIED: 'Every criterion passed, which does not prove the answer true.',
  UNVERIFIED: 'Not every criterion passed.',
  ANSWERED: 'This agent has no verifier.',
  FAILED: 'It did not finish. Rerun it to go on from where it stopped.',
  IMPORTED: 'This run was imported from a trace, so it cannot be edited or recomputed.',
  RUNNING: 'It is still running.',
  STOPPED: 'It was stopped before it finished. Rerun it to go on from there.',
};

/** "C stool" for the answer C. */
export function spellAnswer(answer: string | null | undefined, choices: readonly string[]) {
  const choice = choices.find((_, index) => letter(index) === answer);
  return choice === undefined ? (answer ?? 'No answer') : `${answer ?? ''} ${choice}`;
}

export function describeCost({ calls, inputTokens, cachedTokens, outputTokens, unknown, dollars, ms }: Cost) {
  const number = (tokens: number) => tokens.toLocaleString('en-US');
  const cached = cachedTokens > 0 ? ` (${number(cachedTokens)} cached)` : '';
  return [
    count(calls, 'call'),
    inputTokens > 0 && `${number(inputTokens)} tokens in${cached}, ${number(outputTokens)} out`,
    dollars !== null && `$${dollars.toFixed(4)}`,
    unknown > 0 && `${unknown} of unknown cost`,
    ms >= 50 && `${(ms / 1000).toFixed(1)} s`,
  ]
    .filter(Boolean)
    .join(', ');
}

export function describeForecast({ willRun, calls }: Forecast) {
  const operations = willRun.filter(({ paid }) => !paid).length;
  const now = [calls.will > 0 && count(calls.will, 'call'), operations > 0 && count(operations, 'operation')].filter(
    Boolean,
  );
  if (now.length === 0) return `Nothing has to run. Keeps ${count(calls.kept, 'call')}.`;
  const later = calls.may > 0 ? `, and ${calls.may} more may follow` : '';
  return `Reruns ${now.join(' and ')}${later}. Keeps ${count(calls.kept, 'call')}.`;
}
