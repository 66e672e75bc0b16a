import * as vscode from 'vscode';
import { command } from '../commands/notices';
import { onRun } from '../commands/on-run';
import type { OpenRun } from '../open-run';
import type { Workbench } from '../workbench';

function isImported(run: OpenRun | undefined) {
  try {
    return run?.history.header.imported !== undefined;
  } catch {
    // Its editor says what is wrong with it.
    return false;
  }
}

export const registerExchange = (workbench: Workbench) => [
  onRun(workbench, 'retac.export', async (subject) => (await import('./export')).exportSubject(workbench, subject)),
  command('retac.import', async (argument) => (await import('./import')).importPicked(workbench, argument)),
  workbench.onDidChangeActiveRun((run) =>
    vscode.commands.executeCommand('setContext', 'retac.imported', isImported(run)),
  ),
];
