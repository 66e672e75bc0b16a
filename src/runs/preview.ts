import { findAgent } from '../agents/registry';
import { staleEdits } from '../graph/edits';
import type { BranchEntry, Edit, Result } from '../graph/entries';
import { forecast, type Forecast } from '../graph/forecast';
import { memoryJournal } from '../graph/history';
import { findBranch, findVisit } from '../graph/lookup';
import type { PendingCall } from '../graph/replay';
import { draftBranch, type Change, type Draft } from './change';
import { contextFor, type RunHooks } from './execute';
import type { Host, LoadedRun } from './host';
import { closingTools } from './tools';

export interface Preview extends Forecast {
  /** Known when nothing has to run. */
  result: Result | null;
  /** Edits that would not apply. Known only along with `result`. */
  stale: Edit[];
  advice: string[];
}

class Refused extends Error {}

interface DryHooks extends RunHooks {
  /** The effects that run all the same. */
  allows?: (call: PendingCall) => boolean;
}

/** A replay of a branch that `history` has, in memory and with effects refused. It ends only if none is needed. */
export async function replayDry(host: Host, { file, history }: LoadedRun, branch: BranchEntry, hooks: DryHooks = {}) {
  const journal = memoryJournal(history);
  const gate = (call: PendingCall) => (hooks.allows?.(call) ? undefined : Promise.reject(new Refused()));
  try {
    const context = contextFor(host, file, journal, branch, { ...hooks, gate });
    journal.append({ type: 'end', branch: branch.id, ...(await findAgent(history.header.agent).run(context)) });
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
  }
  return findBranch(history, branch.id);
}

export async function dryRun(host: Host, run: LoadedRun, draft: Draft, hooks?: DryHooks) {
  const history = run.history.scratchCopy();
  for (const entry of [...draft.texts, draft.branch]) history.apply(entry);
  return { history, branch: await replayDry(host, { ...run, history }, draft.branch, hooks) };
}

/** What a change would rerun, may rerun and would keep. It writes nothing and calls nothing. */
export const previewChange = async (host: Host, run: LoadedRun, change: Change) =>
  previewDraft(host, run, await closingTools(host, draftBranch(host, run, change)));

export async function previewDraft(host: Host, run: LoadedRun, draft: Draft): Promise<Preview> {
  const { history, branch } = await dryRun(host, run, draft);
  return {
    ...forecast(history, draft.parent, branch),
    result: branch.result ?? null,
    stale: staleEdits(branch),
    advice: draft.advice,
  };
}

/** The real values of a call's template variables, or undefined if today's release no longer reaches the node. */
export async function inputsOf(host: Host, run: LoadedRun, branch: string, node: string) {
  const { ref } = findVisit(findBranch(run.history, branch), node);
  const seen = new Map<string, unknown>();
  await dryRun(host, run, await draftBranch(host, run, { branch }), {
    onInputs: (reached, inputs) => seen.set(reached, inputs),
  });
  return seen.get(ref);
}
