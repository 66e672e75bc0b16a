// What a command acts on: its argument, or else the active run and what is selected in it.
import * as vscode from 'vscode';
import * as z from 'zod';
import { inputError } from '../../errors';
import type { Branch } from '../../graph/history';
import { effectsBehind, findBranch, visitAt } from '../../graph/lookup';
import { parseInput } from '../../validation';
import { holdRun, type OpenRun } from '../open-run';
import { promptAt } from '../prompts/prompt-file';
import type { Workbench } from '../workbench';
import { pick } from './dialogs';
import { withoutIcons } from './notices';

export const Target = z.object({ file: z.string(), branch: z.string().optional(), node: z.string().optional() });
export type Target = z.infer<typeof Target>;

export interface Subject {
  run: OpenRun;
  branch: Branch;
  /** A node's ref. */
  node: string | undefined;
}

/** The model calls behind a node. */
export function callsBehind(branch: Branch, node: string | undefined) {
  const visit = node === undefined ? undefined : visitAt(branch, node);
  return visit ? effectsBehind(branch, visit).filter(({ effect }) => effect?.paid) : [];
}

/** The call that a role's prompt is tried on: the selected one if it has that role, or else the role's first. */
export const callOfRole = (branch: Branch, selected: string | undefined, role: string) =>
  [...callsBehind(branch, selected), ...branch.visits.values()].find(({ effect }) => effect?.name === role);

/** Menus give a Uri: a run's, or a prompt file's, which stands for its role's call in the active run. */
export async function withSubject<T>(
  workbench: Workbench,
  argument: unknown,
  act: (subject: Subject) => Promise<T> | T,
) {
  const uri = argument ?? vscode.window.activeTextEditor?.document.uri;
  const prompt = uri instanceof vscode.Uri ? promptAt(uri) : undefined;
  // A Target that names no node means the whole run, whatever is selected.
  const target =
    argument === undefined || argument instanceof vscode.Uri
      ? undefined
      : parseInput(Target, argument, "The command's argument", 'Give {file, branch, node}.');
  const file =
    target?.file ?? (argument instanceof vscode.Uri && !prompt ? argument.fsPath : workbench.activeRun?.file);
  if (file === undefined) throw inputError('No run is open.', 'Open one from the ReTAC side bar.');
  const held = holdRun(workbench, file);
  try {
    const { run } = held;
    const branch = findBranch(run.history, target?.branch ?? run.focus.branch);
    const selected = (target ?? run.focus).node;
    return await act({ run, branch, node: prompt ? callOfRole(branch, selected, prompt.role)?.ref : selected });
  } finally {
    held.dispose();
  }
}

export const targetOf = ({ run, branch, node }: Subject) => ({ file: run.file, branch: branch.id, node });

/** The subject's node if a model made it; otherwise the user picks one of the branch's calls. */
export async function pickCall({ branch, node }: Subject, title: string) {
  if (callsBehind(branch, node).length > 0) return node;
  const calls = [...branch.visits.values()].filter(
    ({ parent, ref, from }) => !parent && !from && callsBehind(branch, ref).length > 0,
  );
  const items = calls.map(({ ref, summary }) => ({
    label: withoutIcons(ref),
    description: withoutIcons(summary),
    ref,
  }));
  return (await pick(items, { title, placeHolder: 'Which call?', matchOnDescription: true }))?.ref;
}
