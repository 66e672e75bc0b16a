// The code behind each of these loads when it is first used.
import * as vscode from 'vscode';
import { command } from '../commands/notices';
import type { Workbench } from '../workbench';
import { EvaluationsView } from './evaluations-view';
import { chooseEvaluation, EVALUATION_EDITOR, isManifest, openEvaluation, pickEvaluation } from './folders';

export function registerEvaluations(workbench: Workbench): vscode.Disposable[] {
  const provider: vscode.CustomReadonlyEditorProvider = {
    openCustomDocument: (uri) => ({ uri, dispose: () => undefined }),
    async resolveCustomEditor({ uri }, panel) {
      if (uri.scheme === 'file' && isManifest(uri.fsPath)) (await import('./session')).serve(workbench, uri, panel);
      // Other programs write files of this name too, and source control has older ones.
      else void vscode.commands.executeCommand('vscode.openWith', uri, 'default').then(() => void panel.dispose());
    },
  };
  const onEvaluation = (id: string, act: (folder: string) => Promise<unknown>) =>
    command(id, async (argument) => {
      const folder = await chooseEvaluation(workbench, argument);
      return folder && act(folder);
    });
  const running = () => import('./running');
  const view = new EvaluationsView();
  return [
    vscode.Disposable.from(view),
    vscode.window.registerTreeDataProvider('retac.evaluations', view),
    vscode.window.registerCustomEditorProvider(EVALUATION_EDITOR, provider, {
      webviewOptions: { retainContextWhenHidden: true },
    }),
    command('retac.evaluate', async () => (await import('./start')).startEvaluation(workbench)),
    command('retac.openEvaluation', async (argument) => {
      const folder = await (argument ? chooseEvaluation(workbench, argument) : pickEvaluation('Open an evaluation'));
      return folder && openEvaluation(folder);
    }),
    onEvaluation('retac.rerunEvaluation', async (folder) => (await running()).rerunEvaluation(workbench, folder)),
    onEvaluation('retac.resumeEvaluation', async (folder) => (await running()).resumeEvaluation(workbench, folder)),
  ];
}
