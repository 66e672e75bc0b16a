import * as vscode from 'vscode';
import { RUN_EDITOR } from './workbench';

const tabsIn = (editor: string) =>
  vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .flatMap((tab) =>
      tab.input instanceof vscode.TabInputCustom && tab.input.viewType === editor ? { tab, uri: tab.input.uri } : [],
    );

/** The files that have a tab in this kind of editor, shown or not. */
export const tabsOf = (editor: string) => tabsIn(editor).map(({ uri }) => uri.fsPath);

export const runTabs = () => tabsOf(RUN_EDITOR);

export const closeRunTabs = (file: string) =>
  vscode.window.tabGroups.close(
    tabsIn(RUN_EDITOR).flatMap(({ tab, uri }) => (uri.fsPath === vscode.Uri.file(file).fsPath ? tab : [])),
  );
