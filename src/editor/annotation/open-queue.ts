import { basename } from 'node:path';
import * as vscode from 'vscode';
import { failuresOf } from '../../annotation/failures';
import { Queue } from '../../annotation/queue';
import { readTaxonomy } from '../../annotation/taxonomy';
import { inputError } from '../../errors';
import { folderOf, readEvaluation } from '../../evaluation/read';
import { parseInput } from '../../validation';
import { notify, notifyOfError } from '../commands/notices';
import { pickEvaluation, placeOfRuns } from '../evaluation/folders';
import { hostFor } from '../host';
import { holdRun } from '../open-run';
import { requireTrust, type Workbench } from '../workbench';
import { Labelling, NAME_SETTING } from './labelling';
import { askHow, QueueChoice } from './queue-choice';
import { QueueSession } from './queue-session';
import { QUEUE_VIEW } from './register';

const LAST = 'queue';
const keyOf = ({ folder }: QueueChoice) => `${LAST} ${folder}`;

let open: vscode.WebviewPanel | undefined;

const remembered = ({ context }: Workbench, key: string) => QueueChoice.safeParse(context.workspaceState.get(key)).data;

export async function annotateEvaluation(workbench: Workbench, argument: unknown) {
  requireTrust();
  const path =
    argument instanceof vscode.Uri ? argument.fsPath : argument === undefined && (await pickEvaluation('Annotate'));
  if (path === undefined) return;
  const remedy = 'Give {folder, variant, questions}.';
  const given = parseInput(QueueChoice, path ? { folder: path } : argument, "The command's argument", remedy);
  const wanted = { ...given, folder: folderOf(given.folder) };
  const { length } = failuresOf(readEvaluation(wanted.folder), wanted);
  if (length === 0) return notify('info', 'There is no wrong answer to annotate among these.');
  const choice =
    wanted.blind === undefined ? await askHow(wanted, length, remembered(workbench, keyOf(wanted))) : wanted;
  if (!choice) return;
  await show(workbench, choice);
  for (const key of [LAST, keyOf(choice)]) await workbench.context.workspaceState.update(key, choice);
}

/** After the window is reloaded. */
export async function restoreQueue(workbench: Workbench, panel: vscode.WebviewPanel) {
  const choice = remembered(workbench, LAST);
  if (choice && !open) await show(workbench, choice, panel);
  else panel.dispose();
}

async function show(workbench: Workbench, choice: QueueChoice, restored?: vscode.WebviewPanel) {
  const { folder, variant, blind = false } = choice;
  const evaluation = readEvaluation(folder);
  const failures = failuresOf(evaluation, choice);
  const host = hostFor(workbench, placeOfRuns(folder));
  // A mistake in it is better met now than by a page with no stages.
  readTaxonomy(host);
  const labelling = Labelling.of(host);
  const queue = new Queue(failures, labelling.labels, await labelling.author(), (file) => {
    const held = holdRun(workbench, file);
    try {
      return held.run.history;
    } finally {
      held.dispose();
    }
  });
  if (!queue.current) throw inputError('None of those runs can be read.', queue.view().skipped[0] ?? '');

  const title = `Annotate ${basename(folder)}`;
  const panel =
    restored ??
    vscode.window.createWebviewPanel(QUEUE_VIEW, title, vscode.ViewColumn.Active, { retainContextWhenHidden: true });
  open?.dispose();
  open = panel;
  const showReport = () => vscode.commands.executeCommand('retac.labelReport', { folder, variant });
  const session = new QueueSession(workbench, queue.current, panel, { queue, blind, showReport });
  // A queue's progress, and what blind mode shows, are one annotator's.
  const renamed = vscode.workspace.onDidChangeConfiguration((change) => {
    if (change.affectsConfiguration(NAME_SETTING)) show(workbench, choice).catch(notifyOfError);
  });
  panel.onDidDispose(() => {
    renamed.dispose();
    session.dispose();
    if (open === panel) open = undefined;
  });
}
