import * as vscode from 'vscode';
import type { History } from '../../graph/history';
import { findBranch } from '../../graph/lookup';
import { CheckValue } from '../../graph/verdict';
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
    checkedStages: checkedStages(run.history),
    byRules: view.branch.madeBy === madeBy({ name: RULES }),
    trusted: vscode.workspace.isTrusted,
    working: workbench.isWorkingOn(run.file),
  };
}

function checkedStages({ branches }: History) {
  const visits = [...branches.values()].flatMap((branch) => [...branch.visits.values()]);
  const checks = new Map(visits.filter(({ kind }) => kind === 'check').map(({ id, value }) => [id, value]));
  return [...new Set([...checks.values()].flatMap((value) => CheckValue.safeParse(value).data?.stage ?? []))];
}
