// What an evaluation would cost, given the one that it reuses. Nothing is called, and no result is written.
import { join, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { RunOptions } from '../../agents/options';
import { findAgent } from '../../agents/registry';
import { cancelled } from '../../errors';
import { costOfTries } from '../../graph/cost';
import type { BranchEntry } from '../../graph/entries';
import { forecast } from '../../graph/forecast';
import { History, isFinished, type Branch, type Call } from '../../graph/history';
import { visitAt } from '../../graph/lookup';
import { storeOf, type Host, type LoadedRun } from '../../runs/host';
import { replayDry } from '../../runs/preview';
import { admit } from '../../runs/settings';
import { closingTools } from '../../runs/tools';
import { count } from '../../text';
import type { Variant } from '../format';
import { folderOf } from '../read';
import { parseRequest, type EvaluationHooks } from './evaluate';
import { planExperiment, type Experiment } from './experiment';
import { readExperiment, requireSame } from './folder';
import { frameSource } from './media';
import { corrected, dueIn, uncorrected } from './oracle';
import { recallFrom } from './recall';
import type { Evaluating } from './request';
import { amount } from './standing';
import { branchOf, earlierRun, headerOf, opening, runAt, runNameOf, unitsOf, variantsOf, type Unit } from './units';

export interface Quote {
  /** Run files: those that need no call, those that need some, and those with no earlier run to go by. */
  runs: { kept: number; changed: number; new: number };
  /** Model calls. `will` is certain; `may` rest on a reply that may change; recoveries can add more. */
  calls: { will: number; may: number; kept: number };
  /** What the calls that will or may run took last time. */
  tokens: number;
  dollars: number | null;
}

/** The request that repeats an evaluation into `out` with today's prompts, and pays only for what they change. */
export function repeating(earlier: string, out: string): Evaluating {
  const { folder, manifest, inputs } = readExperiment(folderOf(earlier));
  const { benchmark, data, media, frames, trials, questions, variants } = manifest;
  return {
    benchmark,
    data: resolve(folder, data),
    media: media === null ? undefined : resolve(folder, media),
    out,
    ids: questions,
    variants: variants.map(({ name, agent, options }) => ({ name, agent, base: RunOptions.parse(options) })),
    frames,
    trials,
    edits: inputs.edits,
    reuse: folder,
    caps: inputs.caps,
  };
}

export const quote = (host: Host, evaluating: Evaluating, hooks: EvaluationHooks = {}) =>
  closingTools(host, price(host, evaluating, hooks));

async function price(host: Host, evaluating: Evaluating, { signal, onProgress }: EvaluationHooks) {
  const { experiment, questions } = await planExperiment(host, parseRequest(evaluating), signal);
  const { folder, manifest, inputs } = experiment;
  const held = requireSame(experiment);
  inputs.reuse ??= held?.inputs.reuse ?? null;
  const framesOf = frameSource(manifest.frames, { store: storeOf(host), worker: host.worker, signal });
  const total: Quote = {
    runs: { kept: 0, changed: 0, new: 0 },
    calls: { will: 0, may: 0, kept: 0 },
    tokens: 0,
    dollars: null,
  };
  const units = unitsOf(manifest, questions);
  for (const [done, unit] of units.entries()) {
    if (signal?.aborted) throw cancelled();
    if (done % 20 === 0) {
      onProgress?.({ message: 'Working out what would run', done, total: units.length });
      await setImmediate();
    }
    const file = join(folder, runNameOf(unit));
    const sources = [runAt(file), earlierRun(experiment, unit)].flatMap((history) => history ?? []);
    const variants = variantsOf(manifest, unit).filter((variant) => isAdmitted(unit, variant));
    if (variants.length === 0) continue;
    if (sources.length === 0) {
      total.runs.new++;
      total.calls.will++;
      continue;
    }
    const scene = await framesOf(unit.question);
    const history = new History(headerOf(experiment, unit, scene));
    const entries = variants.map((variant) => ({ ...branchOf(manifest, variant), parent: null }));
    const calls = await callsOf(host, experiment, { file, history }, entries, sources);
    total.runs[calls.will.size + calls.may.size > 0 ? 'changed' : 'kept']++;
    for (const kind of ['will', 'may', 'kept'] as const) total.calls[kind] += calls[kind].size;
    const before = [...calls.will.values(), ...calls.may.values()];
    const cost = costOfTries(before.flatMap((call) => call?.tries.filter(({ outcome }) => outcome !== 'failed') ?? []));
    total.tokens += cost.inputTokens + cost.outputTokens;
    if (cost.dollars !== null) total.dollars = (total.dollars ?? 0) + cost.dollars;
  }
  return total;
}

function isAdmitted({ agent, question: { text, choices } }: Unit, { options }: Variant) {
  try {
    admit(findAgent(agent), RunOptions.parse(options), { question: text, choices });
    return true;
  } catch {
    return false;
  }
}

/** The calls of one run by their key, since variants share them, each with its counterpart in the earlier run. */
async function callsOf(host: Host, experiment: Experiment, run: LoadedRun, entries: BranchEntry[], sources: History[]) {
  const calls = {
    will: new Map<string, Call | undefined>(),
    may: new Map<string, Call | undefined>(),
    kept: new Set<string>(),
  };
  const replaced = new Set<Call | undefined>();
  for (const entry of entries) {
    const [source, old] = counterpart(sources, entry);
    for (const line of opening(experiment, run.history, entry)) run.history.apply(line);
    const hooks = { recall: recallFrom(sources) };
    let branch = await replayDry(host, run, entry, hooks);
    let waiting = experiment.inputs.edits.filter(({ question }) => question === run.history.header.truth?.question);
    for (let step = 1; dueIn(branch, waiting).length > 0; step++) {
      const next = corrected(host, run, branch, waiting, step);
      run.history.apply(next.entry);
      branch = await replayDry(host, run, next.entry, hooks);
      waiting = next.waiting;
    }
    const before = (ref: string) => {
      const { effect } = (old && visitAt(old, ref)) ?? {};
      return effect?.paid ? effect.call : undefined;
    };
    for (const { ref, effect, outcome } of branch.visits.values()) {
      if (!effect?.paid) continue;
      if (outcome !== 'running') calls.kept.add(effect.call);
      else calls.will.set(effect.call, source?.calls.get(before(ref) ?? ''));
    }
    if (!source || !old) continue;
    const { mayRun, kept } = forecast(run.history, old, branch);
    for (const call of mayRun.flatMap((ref) => before(ref) ?? [])) calls.may.set(call, source.calls.get(call));
    for (const call of kept.flatMap((ref) => before(ref) ?? [])) calls.kept.add(call);
  }
  for (const call of calls.will.values()) replaced.add(call);
  for (const [key, call] of calls.may) if (replaced.has(call)) calls.may.delete(key);
  return calls;
}

/** The finished branch of the same variant, with all its corrections, or failing that the first. */
function counterpart(sources: readonly History[], { label }: BranchEntry): [History, Branch] | [] {
  const finished = sources.flatMap((source) =>
    [...source.branches.values()].filter(isFinished).map((branch): [History, Branch] => [source, branch]),
  );
  const same = finished.filter(([source, { id }]) => source.branches.get(uncorrected(id))?.label === label);
  return same.findLast(([source]) => source === same[0]?.[0]) ?? finished[0] ?? [];
}

/** In a sentence or two. */
export function describeQuote({ runs, calls, tokens, dollars }: Quote) {
  const cost = tokens > 0 ? ` Last time they took ${amount({ calls: 0, tokens, dollars: dollars ?? 0 })}.` : '';
  const unknown = runs.new > 0 ? ` ${count(runs.new, 'run')} with no earlier one to go by count as one call each.` : '';
  const all = runs.kept + runs.changed + runs.new;
  return `${count(calls.will, 'call')} will run, ${calls.may} more may, and ${calls.kept} are reused; ${runs.kept} of ${count(all, 'run')} need none.${cost}${unknown}`;
}
