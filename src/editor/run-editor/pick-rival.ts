import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { findBranch, ordinaryBranches } from '../../graph/lookup';
import type { Rival } from '../../protocol';
import { spellAnswer } from '../../runs/wording';
import { readRun } from '../../storage/run-reader';
import { pick } from '../commands/dialogs';
import { withoutIcons } from '../commands/notices';
import type { Subject } from '../commands/target';
import { findRuns } from '../find-runs';

/** Asks what to compare the shown branch with: another branch, its parent first, or another run's newest. */
export async function pickRival({ run: { file, history }, branch: shown }: Subject): Promise<Rival | undefined> {
  const branches = ordinaryBranches(history)
    .filter((branch) => branch !== shown)
    .reverse()
    .sort((a, b) => Number(b.id === shown.parent) - Number(a.id === shown.parent))
    .map(({ id, label, result }) => ({
      label: `$(git-branch) ${id}`,
      description: withoutIcons(id === shown.parent ? `${label} (the parent)` : label),
      detail: result && withoutIcons(`${spellAnswer(result.answer, history.header.choices)}, ${result.status}`),
      choose: () => ({ file, branch: id }),
    }));
  const runs = (await findRuns())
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
  const picked = await pick([...branches, ...runs, browse], {
    title: `Compare ${shown.id} with`,
    matchOnDescription: true,
  });
  return picked?.choose();
}

const newestOf = ({ fsPath }: vscode.Uri) => ({ file: fsPath, branch: findBranch(readRun(fsPath)).id });
