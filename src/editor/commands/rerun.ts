import { basename } from 'node:path';
import { isFinished } from '../../graph/history';
import { findAgent } from '../../agents/registry';
import { differences } from '../../graph/difference';
import { RULES } from '../../models/names';
import { modelsOf } from '../../runs/casting';
import type { Change } from '../../runs/change';
import { optionsOf } from '../../runs/execute';
import { previewChange } from '../../runs/preview';
import { recompute } from '../../runs/recompute';
import { todaysTemplates } from '../../runs/settings';
import { hostFor } from '../host';
import { pickModel } from '../models/choose';
import { RULES_IGNORE_PROMPTS, savePrompts } from '../prompts/prompt-file';
import { plainNotice, type Workbench } from '../workbench';
import { notify, type Actions } from './notices';
import { announce } from './outcome';
import { pickCall, targetOf, type Subject } from './target';

const isRuleBased = ({ branch }: Subject) =>
  modelsOf(optionsOf(branch), branch.retakes).every(({ name }) => name === RULES);

/** Runs a change with today's prompts. */
async function apply(workbench: Workbench, { run, branch }: Subject, change: Change = {}) {
  await savePrompts();
  const finished = await workbench.workWithProgress(
    plainNotice(`Rerunning ${basename(run.file)}`),
    run.file,
    (host, hooks) => recompute(host, run.file, { ...change, branch: branch.id, prompts: 'today' }, hooks),
    { onStart: () => void (workbench.activeRun === run || workbench.openEditor(run.file)) },
  );
  return announce(finished);
}

export async function rerun(workbench: Workbench, subject: Subject) {
  const { run, branch } = subject;
  await savePrompts();
  const host = hostFor(workbench, run.file);
  const change: Change = { branch: branch.id, prompts: 'today' };
  if (!isFinished(branch) || (await previewChange(host, run, change)).willRun.length > 0)
    return apply(workbench, subject);

  // A branch that differs in nothing would only be clutter.
  const withModel = { 'Rerun with Model': ['retac.rerunWithModel', targetOf(subject)] } satisfies Actions;
  const { templates } = todaysTemplates(host, findAgent(run.history.header.agent));
  const edited = differences(branch.templates, templates).length > 0;
  if (edited && isRuleBased(subject)) notify('warning', RULES_IGNORE_PROMPTS, withModel);
  else if (edited) return apply(workbench, subject);
  else
    notify('info', "Nothing has to run: this branch already has today's prompts.", {
      ...withModel,
      'Rerun a Call': ['retac.retake', targetOf(subject)],
    });
  return undefined;
}

export async function rerunWithModel(workbench: Workbench, subject: Subject) {
  const model = await pickModel(workbench, 'Rerun with');
  return model && apply(workbench, subject, { options: { model } });
}

export async function retake(workbench: Workbench, subject: Subject, { withModel = false } = {}) {
  const node = await pickCall(subject, 'Rerun a call');
  if (node === undefined) return undefined;
  const model = withModel ? await pickModel(workbench, `Rerun ${node} with`) : undefined;
  if (withModel && model === undefined) return undefined;
  return apply(workbench, subject, { retakes: [{ node, model }] });
}

export function cancel(workbench: Workbench, { run }: Subject) {
  if (workbench.isWorkingOn(run.file)) workbench.cancel(run.file);
  else notify('info', 'This window is not running it. A run that a command started is stopped there, with Ctrl+C.');
}
