import * as vscode from 'vscode';
import { RUN_EDITOR } from './workbench';

/** The runs that have an editor tab, shown or not. */
export const runTabs = () =>
  vscode.window.tabGroups.all.flatMap(({ tabs }) =>
    tabs.flatMap(({ input }) =>
      input instanceof vscode.TabInputCustom && input.viewType === RUN_EDITOR ? input.uri.fsPath : [],
    ),
  );
