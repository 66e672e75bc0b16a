import * as vscode from 'vscode';
import { command } from '../commands/notices';
import { onRun } from '../commands/on-run';
import { lazyTree } from '../lazy-tree';
import type { Workbench } from '../workbench';
import { TriesView } from './tries-view';

export function registerSidebar(workbench: Workbench): vscode.Disposable[] {
  const runs = lazyTree('retac.runs', async (refresh) => new (await import('./runs-view')).RunsView(refresh));
  const tries = new TriesView();
  return [
    runs,
    vscode.Disposable.from(tries),
    command('retac.refreshRuns', async () => (await runs.tree()).refresh()),
    onRun(workbench, 'retac.tryTimes', async (subject) =>
      (await import('../commands/try-times')).trySeveral(workbench, subject, tries),
    ),
  ];
}
