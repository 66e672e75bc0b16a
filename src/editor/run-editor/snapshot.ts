import * as vscode from 'vscode';
import type { Pictures, Snapshot } from '../../protocol';
import { contentsOf } from '../../snapshot';
import type { OpenRun } from '../open-run';
import type { Workbench } from '../workbench';

export const snapshotOf = (workbench: Workbench, run: OpenRun, pictures: Pictures): Snapshot => ({
  ...contentsOf(run.history, run.view()),
  file: run.file,
  pictures,
  trusted: vscode.workspace.isTrusted,
  working: workbench.isWorkingOn(run.file),
});
