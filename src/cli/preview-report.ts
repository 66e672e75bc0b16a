import { resolve } from 'node:path';
import { idOf } from '../graph/history';
import { unique } from '../lists';
import type { Preview } from '../runs/preview';
import { describeForecast, spellAnswer } from '../runs/wording';
import { printable } from './terminal';

const idsOf = (refs: readonly string[]) => unique(refs.map(idOf));

export const previewJson = (
  file: string,
  branch: string,
  { willRun, mayRun, kept, calls, result, stale, advice }: Preview,
) => ({
  file: resolve(file),
  branch,
  dryRun: true,
  willRun: idsOf(willRun.map(({ node }) => node)),
  mayRun: idsOf(mayRun),
  kept: idsOf(kept),
  why: Object.fromEntries(willRun.map(({ node, why }) => [node, why.map(({ text }) => text)])),
  calls,
  result,
  staleEdits: stale.map(({ node, path, value }) => ({ node, path, value })),
  advice,
});

export function previewLines(preview: Preview, choices: readonly string[]) {
  const { willRun, mayRun, kept, result, stale, advice } = preview;
  // A check stands for its criteria.
  const list = (refs: readonly string[]) => idsOf(refs.map((ref) => ref.split('/').slice(0, 2).join('/'))).join(', ');
  return [
    describeForecast(preview),
    ...willRun.map(({ node, why }) => `Will run  ${node}: ${why.map(({ text }) => text).join(' ')}`),
    ...(mayRun.length > 0 ? [`May run   ${list(mayRun)}`] : []),
    ...(kept.length > 0 ? [`Kept      ${list(kept.filter((ref) => ref.split('/').length < 3))}`] : []),
    ...(result ? [`Result    ${spellAnswer(result.answer, choices)}, ${result.status}`] : []),
    ...stale.map(({ node, path }) => `Stale     the edit of ${node} ${path} would not apply`),
    ...advice.map((text) => `Note      ${text}`),
  ].map(printable);
}
