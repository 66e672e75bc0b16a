import * as vscode from 'vscode';
import { RUN_EDITOR } from './workbench';

/** The files that have a tab in this kind of editor, shown or not. */
export const tabsOf = (editor: string) =>
  vscode.window.tabGroups.all.flatMap(({ tabs }) =>
    tabs.flatMap(({ input }) =>
      input instanceof vscode.TabInputCustom && input.viewType === editor ? input.uri.fsPath : [],
    ),
  );

export const runTabs = () => tabsOf(RUN_EDITOR);
