// Finding evaluations, and which one a command means.
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod';
import { inputError } from '../../errors';
import { MANIFEST_FILE, OUTCOMES_FILE } from '../../evaluation/format';
import { parseInput } from '../../validation';
import { pick } from '../commands/dialogs';
import { withoutIcons } from '../commands/notices';
import { tabsOf } from '../run-tabs';
import type { Workbench } from '../workbench';
import { EVALUATION_EDITOR } from './register';

/** Folders that no search for runs or evaluations need enter. */
export const SKIPPED = '**/{node_modules,.retac/blobs,.retac/cache}/**';

export const manifestIn = (folder: string) => join(folder, MANIFEST_FILE);

export function isManifest(file: string) {
  try {
    return readFileSync(file, 'latin1').includes('"retac-evaluation"');
  } catch {
    return false;
  }
}

const folderOfRun = (run: string) => dirname(dirname(run));

/** With no folder open, a run's labels are kept near it. This path has the same ones as an evaluation's runs. */
export const placeOfRuns = (folder: string) => join(folder, 'runs', 'any.retac');

export const isInEvaluation = (run: string) =>
  [MANIFEST_FILE, OUTCOMES_FILE].every((name) => existsSync(join(folderOfRun(run), name)));

export const openEvaluations = () => tabsOf(EVALUATION_EDITOR).map((file) => dirname(file));

/** The workspace's, and any others that are open. */
export async function findEvaluations() {
  const found = await vscode.workspace.findFiles(`**/${MANIFEST_FILE}`, SKIPPED);
  const folders = [...found.map(({ fsPath }) => dirname(fsPath)), ...openEvaluations()];
  return [...new Set(folders)].filter((folder) => isManifest(manifestIn(folder)));
}

export const openEvaluation = (folder: string) =>
  vscode.commands.executeCommand('vscode.openWith', vscode.Uri.file(manifestIn(folder)), EVALUATION_EDITOR, {
    preview: false,
  });

export async function pickEvaluation(title: string, except?: string) {
  const folders = (await findEvaluations()).filter((folder) => folder !== except);
  if (folders.length === 0) {
    throw inputError(`There is no ${except ? 'other ' : ''}evaluation here.`, 'Start one with "ReTAC: Evaluate…".');
  }
  if (folders.length === 1) return folders[0];
  const items = folders.sort().map((folder) => ({
    label: withoutIcons(basename(folder)),
    description: withoutIcons(vscode.workspace.asRelativePath(folder)),
    folder,
  }));
  return (await pick(items, { title, matchOnDescription: true }))?.folder;
}

/** The one that `{folder}` names; or else the one on screen, the active run's, the only open one, or the user's pick. */
export async function chooseEvaluation({ activeRun }: Workbench, argument: unknown) {
  if (argument && !(argument instanceof vscode.Uri)) {
    return parseInput(z.object({ folder: z.string() }), argument, "The command's argument", 'Give {folder}.').folder;
  }
  const shown = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  if (shown instanceof vscode.TabInputCustom && shown.viewType === EVALUATION_EDITOR) return dirname(shown.uri.fsPath);
  if (activeRun && isInEvaluation(activeRun.file)) return folderOfRun(activeRun.file);
  const [open, ...more] = openEvaluations();
  return open !== undefined && more.length === 0 ? open : pickEvaluation('Which evaluation?');
}

/** A folder that does not exist yet: `path`, or that with the next number. */
export function unusedFolder(path: string) {
  // Only a rerun's number is replaced, which the first of its line shows: "budget-3" keeps its own.
  const first = path.replace(/-\d+$/, '');
  const stem = existsSync(first) ? first : path;
  let folder = path;
  for (let number = 2; existsSync(folder); number++) folder = `${stem}-${number}`;
  return folder;
}
