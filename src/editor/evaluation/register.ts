// The code behind each of these loads when it is first used.
import * as vscode from 'vscode';
import { command } from '../commands/notices';
import { lazyTree } from '../lazy-tree';
import type { Workbench } from '../workbench';

export const EVALUATION_EDITOR = 'retac.evaluation';

const folders = () => import('./folders');

export function registerEvaluations(workbench: Workbench): vscode.Disposable[] {
  const provider: vscode.CustomReadonlyEditorProvider = {
    openCustomDocument: (uri) => ({ uri, dispose: () => undefined }),
    async resolveCustomEditor({ uri }, panel) {
      const { isManifest } = await folders();
      if (uri.scheme === 'file' && isManifest(uri.fsPath)) (await import('./session')).serve(workbench, uri, panel);
      // Other programs write files of this name too, and source control has older ones.
      else void vscode.commands.executeCommand('vscode.openWith', uri, 'default').then(() => void panel.dispose());
    },
  };
  const onEvaluation = (id: string, act: (folder: string) => Promise<unknown>) =>
    command(id, async (argument) => {
      const folder = await (await folders()).chooseEvaluation(workbench, argument);
      return folder && act(folder);
    });
  const running = () => import('./running');
  return [
    lazyTree('retac.evaluations', async (refresh) => new (await import('./evaluations-view')).EvaluationsView(refresh)),
    vscode.window.registerCustomEditorProvider(EVALUATION_EDITOR, provider, {
      webviewOptions: { retainContextWhenHidden: true },
    }),
    command('retac.evaluate', async () => (await import('./start')).startEvaluation(workbench)),
    command('retac.openEvaluation', async (argument) => {
      const { chooseEvaluation, openEvaluation, pickEvaluation } = await folders();
      const folder = await (argument ? chooseEvaluation(workbench, argument) : pickEvaluation('Open an evaluation'));
      return folder && openEvaluation(folder);
    }),
    onEvaluation('retac.rerunEvaluation', async (folder) => (await running()).rerunEvaluation(workbench, folder)),
    onEvaluation('retac.resumeEvaluation', async (folder) => (await running()).resumeEvaluation(workbench, folder)),
  ];
}
