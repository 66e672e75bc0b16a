// Code that a node holds, in an editor tab. The rest loads when such a tab is first opened.
import * as vscode from 'vscode';
import { onRun } from '../commands/on-run';
import type { Workbench } from '../workbench';
import type { CodeTabs } from './tabs';

export const CODE_SCHEME = 'retac-code';

export function registerCodeEditing(workbench: Workbench): vscode.Disposable[] {
  const changed = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  const lensesChanged = new vscode.EventEmitter<void>();
  let loaded: Promise<CodeTabs> | undefined;
  const tabs = () =>
    (loaded ??= import('./tabs').then(({ CodeTabs }) => new CodeTabs(workbench, changed, lensesChanged)));
  const refuse = (uri: vscode.Uri) => {
    throw vscode.FileSystemError.NoPermissions(uri);
  };

  return [
    vscode.Disposable.from(changed, lensesChanged),
    new vscode.Disposable(() => loaded?.then((open) => open.dispose())),
    vscode.workspace.registerFileSystemProvider(
      CODE_SCHEME,
      {
        onDidChangeFile: changed.event,
        stat: async (uri) => (await tabs()).stat(uri),
        readFile: async (uri) => Buffer.from((await tabs()).read(uri)),
        writeFile: async (uri, bytes) => (await tabs()).save(uri, new TextDecoder().decode(bytes)),
        watch: () => vscode.Disposable.from(),
        readDirectory: () => [],
        createDirectory: refuse,
        delete: refuse,
        rename: refuse,
      },
      { isCaseSensitive: true },
    ),
    vscode.languages.registerCodeLensProvider(
      { scheme: CODE_SCHEME },
      { onDidChangeCodeLenses: lensesChanged.event, provideCodeLenses: async ({ uri }) => (await tabs()).lenses(uri) },
    ),
    onRun(workbench, 'retac.editCode', async (subject) => (await import('./open')).openCode(workbench, subject)),
  ];
}
