import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { findBranch, ordinaryBranches } from '../../graph/lookup';
import type { Rival } from '../../protocol';
import { spellAnswer } from '../../runs/wording';
import { readRun } from '../../storage/run-reader';
import type { OpenRun } from '../open-run';

const MAX_LISTED = 500;

/** Asks what to compare the shown branch with: another branch, its parent first, or another run's newest. */
export async function pickRival({ file, history, focus }: OpenRun): Promise<Rival | undefined> {
  const shown = findBranch(history, focus.branch);
  const branches = ordinaryBranches(history)
    .filter((branch) => branch !== shown)
    .reverse()
    .sort((a, b) => Number(b.id === shown.parent) - Number(a.id === shown.parent))
    .map(({ id, label, result }) => ({
      label: `$(git-branch) ${id}`,
      description: id === shown.parent ? `${label} (the parent)` : label,
      detail: result && `${spellAnswer(result.answer, history.header.choices)}, ${result.status}`,
      choose: () => ({ file, branch: id }),
    }));
  const runs = (await vscode.workspace.findFiles('**/*.retac', '**/node_modules/**', MAX_LISTED))
    .filter(({ fsPath }) => fsPath !== file)
    .map((uri) => ({ label: `$(file) ${vscode.workspace.asRelativePath(uri)}`, choose: () => newestOf(uri) }))
    .sort((a, b) => a.label.localeCompare(b.label));
  const browse = {
    label: '$(folder-opened) Another run…',
    async choose() {
      const options = { defaultUri: vscode.Uri.file(dirname(file)), filters: { 'ReTAC run': ['retac'] } };
      const [uri] = (await vscode.window.showOpenDialog(options)) ?? [];
      return uri && newestOf(uri);
    },
  };
  const picked = await vscode.window.showQuickPick([...branches, ...runs, browse], {
    title: `Compare ${shown.id} with`,
    matchOnDescription: true,
  });
  return picked?.choose();
}

const newestOf = ({ fsPath }: vscode.Uri) => ({ file: fsPath, branch: findBranch(readRun(fsPath)).id });
