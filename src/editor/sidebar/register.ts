import * as vscode from 'vscode';
import { command } from '../commands/notices';
import { onRun } from '../commands/target';
import type { Workbench } from '../workbench';
import { RunsView } from './runs-view';
import { TriesView } from './tries-view';

export function registerSidebar(workbench: Workbench): vscode.Disposable[] {
  const [runs, tries] = [new RunsView(), new TriesView()];
  return [
    vscode.Disposable.from(runs, tries),
    vscode.window.registerTreeDataProvider('retac.runs', runs),
    command('retac.refreshRuns', () => runs.refresh()),
    onRun(workbench, 'retac.tryTimes', async (subject) =>
      (await import('../commands/try-times')).trySeveral(workbench, subject, tries),
    ),
  ];
}
