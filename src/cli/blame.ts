import { basename } from 'node:path';
import { blameAndPropose, blameEach, describeCost, planBatch } from '../annotation/blame/batch';
import { planBlame, type Blaming } from '../annotation/blame/blame';
import type { Findings } from '../annotation/blame/findings';
import { runsOf } from '../annotation/failures';
import { planCampaign, runCampaign, type Campaign } from '../annotation/faults/campaign';
import type { Injection } from '../annotation/faults/inject';
import { injectionTables, scoreInjections } from '../annotation/faults/scores';
import { inputError } from '../errors';
import { isEvaluation, readEvaluation } from '../evaluation/read';
import { formatTables, type Format } from '../evaluation/reports/formats';
import { isWrong } from '../evaluation/scoring';
import { unique } from '../lists';
import { readRun } from '../storage/run-reader';
import { count } from '../text';
import type { HostFlags } from './flags';
import { withHost } from './host';
import { print, printable, printJson, style, warn } from './terminal';

export interface BlameFlags extends HostFlags, Blaming {
  variant?: string;
  dryRun?: boolean;
}

export interface InjectFlags extends BlameFlags, Pick<Campaign, 'failures' | 'seed' | 'out'> {
  format: Format;
}

/** Says the cost, and whether to go on. */
function quoted(flags: BlameFlags, calls: number, words: string) {
  if (!flags.dryRun) process.stderr.write(calls > 0 ? `${words}\n` : '');
  else if (flags.json) printJson({ calls });
  else print([words]);
  return !flags.dryRun;
}

const headline = ({ node, stage }: Findings) =>
  node === null ? 'No cause was shown' : `First error: ${node}${stage === null ? '' : ` (${stage})`}`;

/** Or they would be ignored, or one truth be taken for every question. */
function refuseStrayFlags(paths: string[], { truth, branch, variant }: BlameFlags) {
  if (paths.some(isEvaluation) && (truth ?? branch) !== undefined)
    throw inputError("An evaluation's runs have their own truths and branches.", 'Leave out --truth and --branch.');
  if (!paths.some(isEvaluation) && variant !== undefined)
    throw inputError('Only an evaluation has variants.', 'For a run, give --branch.');
}

export async function blameCommand(path: string, flags: BlameFlags) {
  refuseStrayFlags([path], flags);
  if (isEvaluation(path)) return blameEvaluation(path, flags);
  const { calls } = planBlame(readRun(path), flags);
  if (!quoted(flags, calls, describeCost(calls, 1, flags.maxCalls))) return;
  const { findings, label } = await withHost(flags, (host, hooks) => blameAndPropose(host, path, flags, hooks));
  if (flags.json) return printJson(findings);
  print([
    style('bold', headline(findings)),
    ...findings.evidence.map((line) => `  ${printable(line)}`),
    `${count(findings.calls, 'model call')} spent.${label ? ' It is proposed as a label, made by a program.' : ''}`,
  ]);
}

const blameEvaluation = (path: string, flags: BlameFlags) =>
  withHost(flags, async (host, hooks) => {
    const { runs, calls, labelled, skipped } = planBatch(host, readEvaluation(path), flags);
    skipped.forEach(warn);
    if (!quoted(flags, calls, describeCost(calls, runs.length, flags.maxCalls))) return;
    const all = [];
    for await (const found of blameEach(host, runs, flags, hooks)) all.push(found);
    if (flags.json) return printJson(all);
    const named = all.filter(({ node }) => node !== null).length;
    print([
      ...all.map((found) => printable(`${found.question}  ${headline(found)}`)),
      `Proposed ${count(named, 'label')} for ${count(all.length, 'wrong answer')}; ${labelled} had one already.`,
    ]);
  });

export async function injectCommand(paths: string[], flags: InjectFlags) {
  refuseStrayFlags(paths, flags);
  const runs = paths.flatMap((path): Campaign['runs'] => {
    if (!isEvaluation(path)) return [{ file: path, branch: flags.branch }];
    const evaluation = readEvaluation(path);
    const own = runsOf(evaluation, { variant: flags.variant ?? evaluation.manifest.variants[0]?.name });
    return own.filter(({ score }) => score !== null && !isWrong(score, flags.wrongBelow));
  });
  const campaign = { ...flags, runs };
  const plan = planCampaign(campaign);
  const { right, calls } = plan;
  if (!quoted(flags, calls, describeCost(calls, flags.failures, flags.maxCalls))) return;

  const injections: Injection[] = [];
  try {
    await withHost(flags, async (host, hooks) => {
      for await (const injection of runCampaign(host, campaign, plan, hooks)) injections.push(injection);
    });
  } finally {
    // What was measured before a cancel or a failure has been paid for.
    const tables = injectionTables(injections, unique(right.map(({ branch }) => branch.madeBy)).join(', '));
    const faults = injections.map((one) => ('file' in one ? { ...one, file: basename(one.file) } : one));
    if (flags.json || flags.format === 'json') printJson({ ...scoreInjections(injections), faults });
    else if (injections.length > 0) print([formatTables(tables, flags.format)]);
  }
}
