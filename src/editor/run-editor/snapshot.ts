import * as vscode from 'vscode';
import { findBranch } from '../../graph/lookup';
import { unique } from '../../lists';
import { madeBy, RULES } from '../../models/spec';
import type { Pictures, Snapshot } from '../../protocol';
import { callsBehind } from '../commands/target';
import type { OpenRun } from '../open-run';
import type { Workbench } from '../workbench';
import { boxesOf } from './boxes';

export function snapshotOf(workbench: Workbench, run: OpenRun, pictures: Pictures): Snapshot {
  const view = run.view();
  const branch = findBranch(run.history, view.branch.id);
  return {
    file: run.file,
    view,
    asked: [...branch.visits.keys()].filter((ref) => callsBehind(branch, ref).length > 0),
    boxes: boxesOf(view.nodes),
    pictures,
    checkedStages: unique([...run.history.header.checkedStages, ...view.checks.map(({ stage }) => stage)]),
    byRules: view.branch.madeBy === madeBy({ name: RULES }),
    trusted: vscode.workspace.isTrusted,
    working: workbench.isWorkingOn(run.file),
  };
}
