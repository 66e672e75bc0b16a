import { findAgent } from '../agents/registry';
import { staleEdits } from '../graph/edits';
import type { Edit, Result } from '../graph/entries';
import { forecast, type Forecast } from '../graph/forecast';
import { memoryJournal } from '../graph/history';
import { findBranch, findVisit } from '../graph/lookup';
import { draftBranch, type Change, type Draft } from './change';
import type { OpenRun } from './editing';
import { contextFor, type RunHooks } from './execute';
import type { Host } from './host';
import { closingTools } from './tools';

export interface Preview extends Forecast {
  /** Known when nothing has to run. */
  result: Result | null;
  /** Edits that would not apply. Known only along with `result`. */
  stale: Edit[];
  advice: string[];
}

class Refused extends Error {}

/** A replay in memory, with effects refused. */
async function dryRun(host: Host, run: OpenRun, draft: Draft, onInputs?: RunHooks['onInputs']) {
  const journal = memoryJournal(run.history.scratchCopy());
  for (const entry of [...draft.texts, draft.branch]) journal.append(entry);
  const gate = () => Promise.reject(new Refused());
  try {
    const context = contextFor(host, run.file, journal, draft.branch, { gate, onInputs });
    journal.append({
      type: 'end',
      branch: draft.branch.id,
      ...(await findAgent(run.history.header.agent).run(context)),
    });
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
  }
  return { history: journal.history, branch: findBranch(journal.history, draft.branch.id) };
}

/** What a change would rerun, may rerun and would keep. It writes nothing and calls nothing. */
export const previewChange = async (host: Host, run: OpenRun, change: Change) =>
  previewDraft(host, run, await closingTools(host, draftBranch(host, run, change)));

export async function previewDraft(host: Host, run: OpenRun, draft: Draft): Promise<Preview> {
  const { history, branch } = await dryRun(host, run, draft);
  return {
    ...forecast(history, draft.parent, branch),
    result: branch.result ?? null,
    stale: staleEdits(branch),
    advice: draft.advice,
  };
}

/** The real values of a call's template variables, or undefined if today's release no longer reaches the node. */
export async function inputsOf(host: Host, run: OpenRun, branch: string, node: string) {
  const { ref } = findVisit(findBranch(run.history, branch), node);
  const seen = new Map<string, unknown>();
  await dryRun(host, run, await draftBranch(host, run, { branch }), (reached, inputs) => seen.set(reached, inputs));
  return seen.get(ref);
}
