// A prompt file set against the active run: which call it is for, and what it gives with that call's real inputs.
import type * as vscode from 'vscode';
import { AGENTS } from '../../agents/registry';
import type { Visit } from '../../graph/history';
import { settledRetakes } from '../../graph/retakes';
import { findBranch } from '../../graph/lookup';
import type { RoleInputs } from '../../models/role';
import { RULES } from '../../models/names';
import { ModelSpec } from '../../models/spec';
import { optionsOf } from '../../runs/execute';
import { inputsOf } from '../../runs/preview';
import { callOfRole } from '../commands/target';
import { hostFor } from '../host';
import type { Workbench } from '../workbench';
import { promptAt } from './prompt-file';

/** The role that a file is the template of. */
export function roleOf(uri: vscode.Uri) {
  const prompt = promptAt(uri);
  return AGENTS.find(({ name }) => name === prompt?.agent)?.roles.find(({ name }) => name === prompt?.role);
}

/** Finding inputs replays the branch, which is too slow for every keystroke. */
const known = new WeakMap<Visit, Promise<RoleInputs | undefined>>();

/** `call` is undefined if the shown branch has no call of this role. */
export function trialOf(workbench: Workbench, uri: vscode.Uri) {
  const [run, prompt] = [workbench.activeRun, promptAt(uri)];
  if (!run || !prompt) return undefined;
  try {
    if (run.history.header.agent !== prompt.agent) return undefined;
    const branch = findBranch(run.history, run.focus.branch);
    const call = callOfRole(branch, run.focus.node, prompt.role);
    const { model, roleModels } = optionsOf(branch);
    const retaken = settledRetakes(branch).findLast(({ slot }) => slot === call?.effect?.slot)?.using;
    const inputs = () => {
      if (!call) return undefined;
      const finding =
        known.get(call) ??
        (inputsOf(hostFor(workbench, run.file), run, branch.id, call.ref) as Promise<RoleInputs | undefined>);
      known.set(call, finding);
      return finding;
    };
    return {
      target: { file: run.file, branch: branch.id, node: call?.ref },
      isRuleBased: (ModelSpec.safeParse(retaken).data ?? roleModels[prompt.role] ?? model).name === RULES,
      inputs,
    };
  } catch {
    // The run's editor says why it cannot be read.
    return undefined;
  }
}
