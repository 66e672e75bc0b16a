import { basename } from 'node:path';
import type * as vscode from 'vscode';
import { withoutIcons } from '../commands/notices';
import { isInEvaluation, openEvaluations } from '../evaluation/folders';
import { lens } from '../lens';
import type { Workbench } from '../workbench';
import { roleOf, trialOf } from './trial';

/** Short, since they share one line in half a window. */
export function promptLenses(workbench: Workbench, { uri }: vscode.TextDocument) {
  if (!roleOf(uri)) return [];
  const { activeRun } = workbench;
  const hasEvaluation = openEvaluations().length > 0 || (activeRun && isInEvaluation(activeRun.file));
  const tooltip = 'Save, quote the cost, and rerun only the calls whose request changes';
  const whole = hasEvaluation ? [lens('Rerun evaluation…', 'retac.rerunEvaluation', [], tooltip)] : [];
  return [...runLenses(workbench, uri), ...whole];
}

function runLenses(workbench: Workbench, uri: vscode.Uri) {
  const trial = trialOf(workbench, uri);
  if (!trial) return [lens('Open a run to preview and try this prompt', 'retac.runs.focus')];
  const { target, isRuleBased } = trial;
  const whole = { ...target, node: undefined };
  if (target.node === undefined) return [lens('This branch has no such call'), lens('Rerun', 'retac.rerun', [whole])];
  if (isRuleBased)
    return [
      lens("$(warning) Prompts cannot change the rules' replies"),
      lens('Use a model…', 'retac.rerunWithModel', [whole]),
    ];
  return [
    lens('Preview', 'retac.previewPrompt', [uri], 'The prompt as the model would get it'),
    lens('Rerun', 'retac.rerun', [whole], 'Save, and rerun every call whose request changes'),
    lens('with model…', 'retac.rerunWithModel', [whole], 'Save, and rerun the whole run with another model'),
    lens('Rerun call', 'retac.retake', [target], `Save, and ask ${target.node} again`),
    lens('Try n times…', 'retac.tryTimes', [target], `Save, ask ${target.node} several times, and show the spread`),
  ];
}

/** Says whose inputs a preview shows, so that its text can be the prompt and nothing else. */
export function previewLenses(workbench: Workbench, source: vscode.Uri) {
  const target = trialOf(workbench, source)?.target;
  if (target?.node === undefined) return [];
  const title = withoutIcons(`Inputs of ${target.node}, in ${target.branch} of ${basename(target.file)}`);
  return [lens(title, 'retac.reveal', [target], 'Select another call in the run to see its prompt')];
}
