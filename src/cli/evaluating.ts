import { summaryOf } from '../evaluation/reports/summary';
import { ABLATIONS } from '../evaluation/running/ablations';
import { readIds } from '../evaluation/running/choosing';
import { evaluate } from '../evaluation/running/evaluate';
import { readCorrections } from '../evaluation/running/oracle';
import { describeQuote, quote } from '../evaluation/running/quote';
import type { Evaluating } from '../evaluation/running/request';
import { warningsOf } from '../evaluation/running/warnings';
import type { AgentFlags } from './flags';
import { withHost } from './host';
import { optionsIn } from './options';
import { progressBar } from './progress-bar';
import { print, printable, printJson, warn } from './terminal';
import { variantIn } from './variants';

type Plain =
  'data' | 'media' | 'out' | 'agent' | 'frames' | 'trials' | 'split' | 'sample' | 'seed' | 'reuse' | 'concurrency';

export interface EvalFlags extends AgentFlags, Pick<Evaluating, Plain> {
  task?: string[];
  ids?: string;
  ablation?: keyof typeof ABLATIONS;
  variant?: string[];
  edits?: string;
  dryRun?: boolean;
  queue?: string;
  wrongBelow?: number;
  capCalls?: number;
  capTokens?: number;
  capDollars?: number;
}

const requestIn = (benchmark: string, flags: EvalFlags): Evaluating => ({
  ...flags,
  benchmark,
  tasks: flags.task,
  ids: flags.ids === undefined ? undefined : readIds(flags.ids),
  options: optionsIn(flags),
  variants: [...(flags.ablation ? ABLATIONS[flags.ablation] : []), ...(flags.variant ?? []).map(variantIn)],
  edits: flags.edits === undefined ? undefined : readCorrections(flags.edits),
  caps: { calls: flags.capCalls, tokens: flags.capTokens, dollars: flags.capDollars },
});

export async function evalCommand(benchmark: string, flags: EvalFlags) {
  const request = requestIn(benchmark, flags);
  const onProgress = progressBar();
  if (flags.dryRun) {
    const quoted = await withHost(flags, (host, { signal }) => quote(host, request, { signal, onProgress }));
    return flags.json ? printJson(quoted) : print([describeQuote(quoted)]);
  }
  const evaluated = await withHost(flags, async (host, { signal }) => {
    const { queue } = flags;
    const workforce =
      queue === undefined ? undefined : (await import('../evaluation/queue/dispatcher')).queuedOn(host, queue);
    return evaluate(host, request, { signal, onProgress, workforce });
  });
  const { outcomes, stopped, spent } = evaluated;
  const { json, text } = summaryOf(evaluated, flags.wrongBelow);
  if (flags.json) printJson({ ...json, spent, stopped: stopped ?? null });
  else if (stopped === undefined) print([printable(text)]);
  for (const warning of warningsOf(outcomes)) if (!stopped?.includes(warning.replace(/^.*?: /, ''))) warn(warning);
  if (stopped !== undefined) warn(stopped);
  if (stopped !== undefined || outcomes.every(({ status }) => status === 'FAILED')) process.exitCode = 1;
}
