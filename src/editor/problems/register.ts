import * as vscode from 'vscode';
import { runTabs } from '../run-tabs';
import type { Workbench } from '../workbench';

// VS Code tells a custom editor nothing of the problem that was clicked. So each problem belongs to an address of its
// own, which names its node; opening that address shows the node instead. The panel groups them by path.
export const PROBLEM_SCHEME = 'retac-problem';

/** The tab is closed before anything is awaited: VS Code may replace its object with the very next message. */
async function leadToNode(tab: vscode.Tab) {
  if (!(tab.input instanceof vscode.TabInputText) || tab.input.uri.scheme !== PROBLEM_SCHEME) return;
  const target: unknown = JSON.parse(tab.input.uri.fragment);
  await vscode.window.tabGroups.close(tab, true);
  await vscode.commands.executeCommand('retac.reveal', target);
}

export function registerProblems(workbench: Workbench): vscode.Disposable[] {
  const watched = new Map<string, Promise<vscode.Disposable>>();
  const watch = async (file: string) => (await import('./problems')).watch(workbench, file);
  const follow = (files = runTabs()) => {
    for (const file of files) if (!watched.has(file)) watched.set(file, watch(file));
    for (const [file, watching] of watched)
      if (!files.includes(file) && watched.delete(file)) void watching.then((watcher) => void watcher.dispose());
  };
  follow();
  return [
    vscode.workspace.registerTextDocumentContentProvider(PROBLEM_SCHEME, { provideTextDocumentContent: () => '' }),
    vscode.window.tabGroups.onDidChangeTabs(({ opened }) => {
      follow();
      for (const tab of opened) void leadToNode(tab);
    }),
    new vscode.Disposable(() => follow([])),
  ];
}
