import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { BranchView } from '../../runs/view';
import { spellAnswer, STATUS_MEANING } from '../../runs/wording';
import { brief, letter } from '../../text';
import type { Target } from '../commands/target';
import type { Listed } from './run-list';

const ICONS: Record<BranchView['status'], [icon: string, colour?: string]> = {
  VERIFIED: ['pass', 'testing.iconPassed'],
  DIRECT: ['eye'],
  ANSWERED: ['comment'],
  UNVERIFIED: ['warning', 'list.warningForeground'],
  FAILED: ['error', 'list.errorForeground'],
  IMPORTED: ['cloud-download'],
  RUNNING: ['loading~spin'],
  STOPPED: ['debug-pause'],
};

/** What package.json's menus know a row by. */
const MENUS: Partial<Record<BranchView['status'], string>> = {
  RUNNING: 'running',
  FAILED: 'unfinished',
  STOPPED: 'unfinished',
  IMPORTED: 'imported',
};

function iconOf(status: BranchView['status']) {
  const [icon, colour] = ICONS[status];
  return new vscode.ThemeIcon(icon, colour === undefined ? undefined : new vscode.ThemeColor(colour));
}

export const rowOf = (label: string, rest: Partial<vscode.TreeItem>) => Object.assign(new vscode.TreeItem(label), rest);

export const revealing = (target: Target) => ({ command: 'retac.reveal', title: 'Open', arguments: [target] });

/** A run's row stands for its newest branch. */
export function itemOf(run: Listed, branchId: string | undefined): vscode.TreeItem {
  const { file } = run;
  const id = JSON.stringify([file, branchId]);
  if ('fault' in run) {
    return rowOf(basename(file), {
      id,
      description: 'Cannot be read',
      tooltip: run.fault,
      iconPath: iconOf('FAILED'),
      contextValue: 'unreadable',
      command: revealing({ file }),
    });
  }
  const branch = run.branches.find((one) => one.id === branchId) ?? run.branch;
  const { status, result, madeBy } = branch;
  const answer = result?.answer ? spellAnswer(result.answer, run.choices) : undefined;
  const media = basename(run.media[0] ?? '');
  const isRun = branchId === undefined;
  const { Collapsed, None } = vscode.TreeItemCollapsibleState;
  const label = brief(isRun ? run.question : `${branch.id}: ${branch.label}`);
  const description = brief([answer, status, madeBy, isRun && media].filter(Boolean).join(' · '));
  return rowOf(label, {
    id,
    description,
    accessibilityInformation: { label: `${label}, ${description}` },
    tooltip: [
      brief(run.question, 400),
      ...run.choices.map((choice, index) => `  ${letter(index)} ${brief(choice)}`),
      `${answer ?? 'No answer'}, ${status}. ${brief(result?.note ?? STATUS_MEANING[status], 400)}`,
      `${madeBy}, ${media && `on ${media}, `}${new Date(branch.created).toLocaleString()}`,
      vscode.workspace.asRelativePath(file),
    ].join('\n'),
    iconPath: iconOf(status),
    contextValue: MENUS[status] ?? 'ended',
    collapsibleState: isRun && run.branches.length > 1 ? Collapsed : None,
    command: revealing({ file, branch: branch.id }),
  });
}
