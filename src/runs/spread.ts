import { cancelled, inputError } from '../errors';
import type { Branch } from '../graph/history';
import { findBranch, findVisit, visitAt } from '../graph/lookup';
import { groupBy } from '../lists';
import type { RunWriter } from '../storage/run-writer';
import type { Change } from './change';
import type { RunHooks } from './execute';
import type { Host } from './host';
import { recomputeIn, writing } from './recompute';

export const MAX_TRIES = 100;

export interface Trying extends Pick<Change, 'branch' | 'prompts'> {
  times: number;
  /** The call to ask again, and then stop. Without it, the whole run is asked again. */
  node?: string | undefined;
  model?: string | undefined;
}

/** Equal outcomes, the commonest first. Each branch is an experiment that can be opened by its id. */
export type Spread = { summary: string; branches: string[] }[];

/** Asks one call, or the whole run, several times over. */
export async function tryTimes(host: Host, file: string, trying: Trying, hooks: RunHooks = {}) {
  const { times } = trying;
  if (!Number.isInteger(times) || times < 1 || times > MAX_TRIES)
    throw inputError(`Cannot try ${times} times.`, `Ask for 1 to ${MAX_TRIES}.`);
  return writing(host, file, (writer) => spreadOf(host, writer, trying, hooks));
}

async function spreadOf(
  host: Host,
  writer: RunWriter,
  { times, node, model, prompts, branch }: Trying,
  hooks: RunHooks,
): Promise<Spread> {
  const { history } = writer;
  const parent = findBranch(history, branch);
  const ref = node === undefined ? undefined : findVisit(parent, node).ref;
  const common = { branch: parent.id, prompts, experiment: `spread-${history.branches.size}` };
  const change: Change = ref
    ? { ...common, retakes: [{ node: ref, model }] }
    : { ...common, freshTrial: true, options: { model } };

  const tried: Branch[] = [];
  while (tried.length < times) {
    let current: Branch | undefined;
    const finished = await recomputeIn(host, writer, change, {
      ...hooks,
      onStart: (_, id, live) => (current = findBranch(live, id)),
      async gate(call) {
        if (ref && current && visitAt(current, ref)?.value !== undefined) throw new Error(`Only ${ref} was tried.`);
        await hooks.gate?.(call);
      },
    });
    if (hooks.signal?.aborted) throw cancelled();
    tried.push(findBranch(history, finished.branch));
  }

  const outcomeOf = (one: Branch) => {
    const visit = ref === undefined ? undefined : visitAt(one, ref);
    if (visit?.value !== undefined) return visit.summary;
    const { status, answer, note } = one.result ?? {};
    if (status === 'FAILED') return `FAILED: ${note ?? ''}`;
    return ref ? `${ref} was not reached` : `${answer ?? 'No answer'}, ${status ?? ''}`;
  };
  // Replies nearly always differ in their wording, so they are grouped by what they come to.
  const groups = [...groupBy(tried, outcomeOf)];
  return groups
    .map(([summary, same]) => ({ summary, branches: same.map(({ id }) => id) }))
    .sort((a, b) => b.branches.length - a.branches.length);
}
