import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { inputError } from '../../errors';
import { isFinished } from '../../graph/history';
import { findBranch } from '../../graph/lookup';
import { sum } from '../../lists';
import type { RunHooks } from '../../runs/execute';
import type { Host } from '../../runs/host';
import { readRun } from '../../storage/run-reader';
import { answerKey } from '../blame/answer-key';
import { DEFAULT_MAX_CALLS, requireModels, type Blaming } from '../blame/blame';
import { callsFor } from '../blame/experiment';
import { suspectsIn } from '../blame/suspects';
import { faultsFor, inject, type Injection, type RightRun } from './inject';

/** With a verifier that mends nearly everything, asking for failures must still end. */
const MOST_INJECTIONS_FOR_A_FAILURE = 10;

export interface Campaign extends Omit<Blaming, 'branch'> {
  runs: { file: string; branch?: string | undefined }[];
  /** How many faults must break the answer. */
  failures: number;
  seed: number;
  out: string;
}

/** The runs that faults can go into, and about the most that blame would spend on them. It spends nothing. */
export function planCampaign({ runs, failures, seed, out, maxCalls = DEFAULT_MAX_CALLS, ...key }: Campaign) {
  if (existsSync(out) && readdirSync(out).length > 0) throw inputError(`${out} is not empty.`, 'Name a new folder.');
  const random = xoroshiro128plus(seed);
  const shuffled = runs
    .map((run) => ({ ...run, place: uniformInt(random, 0, 2 ** 31) }))
    .sort((a, b) => a.place - b.place);
  const right: RightRun[] = [];
  for (const { file, branch: id } of shuffled) {
    const history = readRun(file);
    const run = { ...key, file, history, branch: findBranch(history, id) };
    const isUsable = isFinished(run.branch) && answerKey(history.header, key)(run.branch);
    if (isUsable && suspectsIn(run.branch).suspects.length > 0 && faultsFor(run).length > 0) right.push(run);
    if (right.length >= failures) break;
  }
  if (right.length === 0) {
    throw inputError(
      'None of these runs is right and has a reply that can be varied.',
      'Use runs of a language model at a temperature above 0.',
    );
  }
  const worst = ({ branch }: RightRun) => Math.min(maxCalls, callsFor(suspectsIn(branch).suspects));
  return { right, random, calls: Math.round((failures * sum(right.map(worst))) / right.length) };
}

/** Injects faults, each into a role drawn at random, until enough have broken an answer. */
export async function* runCampaign(
  host: Host,
  campaign: Campaign,
  { right, random }: ReturnType<typeof planCampaign>,
  hooks: RunHooks = {},
): AsyncGenerator<Injection> {
  for (const { branch } of right) await requireModels(host, branch, campaign);
  const pick = <T>(items: readonly T[] = []) => items[uniformInt(random, 0, Math.max(0, items.length - 1))];
  const { failures: total, out } = campaign;
  let done = 0;
  for (let tried = 0; done < total && tried < total * MOST_INJECTIONS_FOR_A_FAILURE; tried++) {
    const run = right[tried % right.length];
    const fault = run && pick(pick(faultsFor(run)));
    if (!fault) continue;
    hooks.onProgress?.({ message: 'Injecting faults', done, total });
    const injection = await inject(host, run, fault, join(out, `fault-${done + 1}.retac`), campaign, hooks);
    if (injection.outcome === 'failure') done++;
    yield injection;
  }
}
