import * as vscode from 'vscode';
import { isInEvaluation, SKIPPED } from './evaluation/folders';

export const RUNS = '**/*.retac';

/** The runs in a folder or the whole workspace. An evaluation's thousands are listed in its own page. */
export async function findRuns(folder?: vscode.WorkspaceFolder) {
  const found = await vscode.workspace.findFiles(folder ? new vscode.RelativePattern(folder, RUNS) : RUNS, SKIPPED);
  return found.filter(({ fsPath }) => !isInEvaluation(fsPath));
}
