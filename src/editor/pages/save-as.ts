import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import type { SaveRequest } from '../../protocol';
import { cannotWrite } from '../../storage/files';
import { notify } from '../commands/notices';

/** Serves any page's `save` request. The page suggests a name, and only the user says where it goes. */
export async function saveAs(folder: string, { name, text }: SaveRequest) {
  const uri = await vscode.window.showSaveDialog({
    title: 'Save as',
    defaultUri: vscode.Uri.file(join(folder, basename(name))),
  });
  if (!uri) return;
  try {
    await vscode.workspace.fs.writeFile(uri, Buffer.from(text));
  } catch (error) {
    throw cannotWrite(uri.fsPath, error);
  }
  notify('info', `Saved ${basename(uri.fsPath)}.`, { Open: ['vscode.open', uri] });
}
