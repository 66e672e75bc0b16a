import * as vscode from 'vscode';
import { z } from 'zod';
import { inputError } from '../../errors';
import { parseInput } from '../../validation';
import { RUN_EDITOR, type Workbench } from '../workbench';
import { pickRival } from './pick-rival';
import { Session } from './session';

const Target = z.object({ file: z.string(), branch: z.string().optional(), node: z.string().optional() });

export function registerRunEditor(workbench: Workbench): vscode.Disposable[] {
  const sessions = new Set<Session>();

  const provider: vscode.CustomReadonlyEditorProvider = {
    openCustomDocument: (uri) => ({ uri, dispose: () => undefined }),
    resolveCustomEditor({ uri }, panel) {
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

  /** Opens the editor at the argument's branch and node, or else that of the active run. */
  async function reveal(argument: unknown) {
    const given = argument instanceof vscode.Uri ? { file: argument.fsPath } : argument;
    const target = given ?? (workbench.activeRun && { file: workbench.activeRun.file });
    if (!target) throw inputError('No run is open.', 'Open a .retac file first.');
    const { file, ...focus } = parseInput(Target, target, 'That is not a run', 'Give {file, branch?, node?}.');
    const held = workbench.hold(file);
    const sessionOfRun = () => [...sessions].find(({ run }) => run === held.run);
    try {
      held.run.setFocus(focus);
      await workbench.openEditor(file, { viewColumn: sessionOfRun()?.panel.viewColumn });
      return sessionOfRun();
    } finally {
      held.dispose();
    }
  }

  return [
    vscode.window.registerCustomEditorProvider(RUN_EDITOR, provider, {
      webviewOptions: { retainContextWhenHidden: true },
    }),
    vscode.commands.registerCommand('retac.reveal', async (argument: unknown) => void (await reveal(argument))),
    vscode.commands.registerCommand('retac.compare', async (argument: unknown) => {
      const session = await reveal(argument);
      const rival = session && (await pickRival(session.run));
      if (rival) session.compareWith(rival);
    }),
  ];
}
