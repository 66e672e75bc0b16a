import * as vscode from 'vscode';
import { inputError } from '../../errors';
import { findVisit } from '../../graph/lookup';
import { onRun } from '../commands/on-run';
import type { Subject } from '../commands/target';
import { RUN_EDITOR, type Workbench } from '../workbench';
import type { Session } from './session';

export function registerRunEditor(workbench: Workbench): vscode.Disposable[] {
  const sessions = new Set<Session>();

  const provider: vscode.CustomReadonlyEditorProvider = {
    openCustomDocument(uri) {
      // An older revision from source control would otherwise show the file as it is now.
      if (uri.scheme !== 'file') throw inputError('Only a run on disk can be shown.', 'Save a copy, and open that.');
      return { uri, dispose: () => undefined };
    },
    async resolveCustomEditor({ uri }, panel) {
      const { Session } = await import('./session');
      const session = new Session(workbench, uri.fsPath, panel);
      sessions.add(session);
      panel.onDidDispose(() => {
        sessions.delete(session);
        if (workbench.activeRun === session.run)
          workbench.activeRun = [...sessions].find((other) => other.panel.visible)?.run;
        session.dispose();
      });
    },
  };

  /** Opens the run's editor, where it is if it is open already, at the subject's branch and node. */
  async function reveal({ run, branch, node }: Subject) {
    const sessionOfRun = () => [...sessions].find((session) => session.run === run);
    const ref = node === undefined ? run.focus.node : findVisit(branch, node).ref;
    run.setFocus({ branch: branch.id, node: ref });
    await workbench.openEditor(run.file, { viewColumn: sessionOfRun()?.panel.viewColumn });
    return sessionOfRun();
  }

  async function compare(subject: Subject) {
    const rival = await (await import('./pick-rival')).pickRival(subject);
    if (rival) (await reveal(subject))?.compareWith(rival);
  }

  return [
    vscode.window.registerCustomEditorProvider(RUN_EDITOR, provider, {
      webviewOptions: { retainContextWhenHidden: true },
    }),
    onRun(workbench, 'retac.reveal', async (subject) => {
      await reveal(subject);
    }),
    onRun(workbench, 'retac.revealIn3d', async (subject) => (await reveal(subject))?.showSpace()),
    onRun(workbench, 'retac.compare', compare),
  ];
}
