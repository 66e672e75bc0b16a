import * as vscode from 'vscode';
import { importFile } from '../../exchange/import';
import { readRun } from '../../storage/run-reader';
import { runFolderOf } from '../../runs/host';
import { count } from '../../text';
import { notify } from '../commands/notices';
import type { Workbench } from '../workbench';

async function pickSource() {
  const picked = await vscode.window.showOpenDialog({
    title: 'Import trace or bundle',
    openLabel: 'Import',
    defaultUri: vscode.workspace.workspaceFolders?.[0]?.uri,
  });
  return picked?.[0];
}

/** The Explorer gives the file. A run editor's title gives its run, which is not what is to be imported. */
export async function importPicked(workbench: Workbench, argument: unknown) {
  const given = argument instanceof vscode.Uri && !argument.path.endsWith('.retac') ? argument : undefined;
  const source = (given ?? (await pickSource()))?.fsPath;
  if (source === undefined) return;
  const runs = await workbench.workWithProgress('Importing', source, (host, hooks) =>
    importFile(host, source, runFolderOf(host), hooks),
  );
  const [first] = runs;
  if (!first) return;
  await workbench.openEditor(first.file);
  // What the run itself says is on screen already.
  const { warnings } = readRun(first.file).header.sampling;
  const notes = first.notes.filter((note) => !warnings.includes(note));
  if (runs.length > 1) notes.push(`Imported ${count(runs.length, 'trace')}. They are in the ReTAC side bar.`);
  if (notes.length > 0) notify('info', notes.join(' '));
}
