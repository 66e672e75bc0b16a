// Finds a run's first error by experiment: the earliest call whose change turns wrong into right.
import { inputError } from '../../errors';
import { isFinished, type Branch, type History, type Visit } from '../../graph/history';
import { findBranch } from '../../graph/lookup';
import { agentOf } from '../../runs/agent';
import { modelsOf, requireEndpoints } from '../../runs/casting';
import { optionsOf, type RunHooks } from '../../runs/execute';
import type { Host } from '../../runs/host';
import { writing } from '../../runs/recompute';
import { answerKey, type Keyed } from './answer-key';
import { callsFor, experiment, type Experiment } from './experiment';
import { BudgetSpent, Laboratory } from './laboratory';
import { addressOf, correctionsIn, standIn, suspectsIn } from './suspects';

export const DEFAULT_MAX_CALLS = 500;

export interface Blaming extends Keyed {
  /** The newest by default. */
  branch?: string | undefined;
  maxCalls?: number | undefined;
  /** One of the run's own. Naming a local model is what allows it to be loaded. */
  model?: string | undefined;
}

export interface Blame {
  history: History;
  branch: Branch;
  /** Undefined when no experiment showed a cause. */
  cause: Visit | undefined;
  /** In the order that they ran. If there is a cause, the last one showed it. */
  experiments: Experiment[];
  /** How many suspects the budget left untried. */
  untried: number;
  /** How many calls could not be varied. */
  fixed: number;
  calls: number;
}

/** What blame would try, and about what that would cost if nothing is found. It spends nothing. */
export function planBlame(history: History, blaming: Blaming) {
  // Refuses a run that cannot be recomputed.
  agentOf(history.header);
  const branch = findBranch(history, blaming.branch);
  const isRight = answerKey(history.header, blaming);
  if (!isFinished(branch)) throw inputError(`Branch ${branch.id} did not finish.`, 'Rerun it first.');
  const { suspects, fixed } = isRight(branch) ? { suspects: correctionsIn(branch), fixed: 0 } : suspectsIn(branch);
  return { branch, isRight, suspects, fixed, calls: callsFor(suspects) };
}

/** Throws unless the branch's calls can be asked again of the models that answered them. */
export async function requireModels(host: Host, branch: Branch, { model }: Blaming) {
  const models = modelsOf(optionsOf(branch), branch.retakes);
  const named = model === undefined ? undefined : host.models.spec(model).name;
  if (named !== undefined && !models.some(({ name }) => name === named))
    throw inputError(
      `This run is by ${branch.madeBy}, and blame asks only its own models.`,
      `Rerun it with ${named} first, or leave out --model.`,
    );
  await requireEndpoints(host, models);
}

export const blame = (host: Host, file: string, blaming: Blaming, hooks: RunHooks = {}) =>
  writing(host, file, async (writer): Promise<Blame> => {
    const { history } = writer;
    const { branch, isRight, suspects, fixed } = planBlame(history, blaming);
    if (suspects.length > 0) await requireModels(host, branch, blaming);
    const lab = new Laboratory(host, writer, blaming.maxCalls ?? DEFAULT_MAX_CALLS, hooks.signal);
    const experiments: Experiment[] = [];
    try {
      for (const [done, suspect] of suspects.entries()) {
        hooks.onProgress?.({ message: `Testing ${addressOf(branch, suspect.node)}`, done, total: suspects.length });
        experiments.push(await experiment(lab, suspect, isRight));
        if (experiments.at(-1)?.isCause) break;
      }
    } catch (error) {
      if (!(error instanceof BudgetSpent)) throw error;
      lab.requireAnswers();
    }
    const cause = causeIn(branch, experiments);
    const untried = cause ? 0 : suspects.length - experiments.length;
    return { history, branch, cause, experiments, untried, fixed, calls: lab.calls };
  });

/**
 * A fault that a check usually catches is mended in both arms of its own experiment, and shows only in the check's.
 * If the check then finds it, and the faulty call goes right when asked again, that call erred first.
 */
function causeIn(branch: Branch, experiments: readonly Experiment[]) {
  const shown = experiments.find(({ isCause }) => isCause);
  if (!shown) return undefined;
  const check = shown.suspect.node;
  const faultedBy = ({ visits }: Branch, node: Visit) =>
    [...visits.values()].some(({ parent, tone, about }) => {
      const judged = parent === check.ref && tone !== 'good' ? branch.visits.get(about ?? '') : undefined;
      return judged !== undefined && standIn(branch, judged) === node;
    });
  const missed = experiments.find(
    ({ suspect: { node }, mended }) =>
      2 * mended.right > mended.runs &&
      !faultedBy(branch, node) &&
      2 * shown.mendings.filter((mending) => faultedBy(mending, node)).length > shown.mendings.length,
  );
  return (missed ?? shown).suspect.node;
}
