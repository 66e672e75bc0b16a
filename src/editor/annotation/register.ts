// Each command loads its code when it is first called, which keeps activation light.
import * as vscode from 'vscode';
import { inputError } from '../../errors';
import { command, notifyOfError } from '../commands/notices';
import { requireTrust, type Workbench } from '../workbench';

export const QUEUE_VIEW = 'retac.queue';

/** A path in the workspace whose labels a command means: the run that it was given, or the active one. */
export function placeOf(workbench: Workbench, argument?: unknown) {
  const given = argument instanceof Object && 'file' in argument ? argument.file : undefined;
  const path = typeof given === 'string' ? given : workbench.activeRun?.file;
  const place = path ?? vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  if (place === undefined) throw inputError('No folder is open.', 'Open the one that has your labels.');
  return place;
}

export function registerAnnotation(workbench: Workbench): vscode.Disposable[] {
  const queues = () => import('./open-queue');
  const reports = () => import('./report-panel');
  return [
    command('retac.annotateEvaluation', async (argument) => (await queues()).annotateEvaluation(workbench, argument)),
    command('retac.labelReport', async (argument) => (await reports()).showReport(workbench, argument)),
    command('retac.exportLabels', async (argument) => (await reports()).exportReport(workbench, argument)),
    command('retac.editTaxonomy', async (argument) => {
      requireTrust();
      const { editableTaxonomy } = await import('../../annotation/taxonomy');
      const { hostFor } = await import('../host');
      const file = editableTaxonomy(hostFor(workbench, placeOf(workbench, argument)));
      await vscode.window.showTextDocument(vscode.Uri.file(file), { viewColumn: vscode.ViewColumn.Beside });
    }),
    vscode.window.registerWebviewPanelSerializer(QUEUE_VIEW, {
      async deserializeWebviewPanel(panel) {
        await (await queues()).restoreQueue(workbench, panel).catch((error: unknown) => {
          panel.dispose();
          notifyOfError(error);
        });
      },
    }),
  ];
}
