import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod';
import { codeOf } from '../../errors';
import { findBranch } from '../../graph/lookup';
import { cannotWrite } from '../../storage/files';
import { readRun } from '../../storage/run-reader';
import { parseInput } from '../../validation';
import { manifestIn, openEvaluation } from '../evaluation/folders';
import type { Workbench } from '../workbench';

/** The walkthrough's buttons each start from the sample, so that they work in any order. */
const Opening = z.object({
  run: z.enum(['rules', 'scripted', 'distance']).default('rules'),
  next: z.enum(['edit', 'space', 'step', 'prompt', 'evaluate', 'annotate']).optional(),
});

const NEXT = {
  edit: { command: 'retac.reveal', kind: 'evidence' },
  space: { command: 'retac.revealIn3d', kind: 'reasoning' },
  step: { command: 'retac.stepThrough', kind: undefined },
  prompt: { command: 'retac.editPrompt', kind: 'reasoning' },
};

export async function openSample(workbench: Workbench, argument: unknown) {
  const { run, next } = parseInput(Opening, argument ?? {}, 'The sample cannot be opened', 'Give no argument.');
  const folder = await copySample(workbench.context);
  const file = join(folder, `${run}.retac`);
  if (next === 'evaluate' || next === 'annotate') {
    const evaluation = await evaluateSample(workbench, folder);
    if (next === 'annotate')
      await vscode.commands.executeCommand('retac.annotateEvaluation', { folder: evaluation, blind: false });
  } else {
    await workbench.openEditor(file);
    if (!next) return file;
    const { command, kind } = NEXT[next];
    const node = [...findBranch(readRun(file)).visits.values()].find((visit) => visit.kind === kind)?.ref;
    await vscode.commands.executeCommand(command, { file, node });
  }
  await vscode.commands.executeCommand('setContext', `retac.toured.${next}`, true);
  return file;
}

/** By the rules, whatever model is chosen, so that the tour spends nothing. */
async function evaluateSample(workbench: Workbench, sample: string) {
  const out = join(dirname(sample), 'evaluations', 'sample');
  const { runEvaluation } = await import('../evaluation/running');
  if (existsSync(manifestIn(out))) await openEvaluation(out);
  else await runEvaluation(workbench, { benchmark: 'table', data: join(sample, 'questions.csv'), out });
  return out;
}

/** A file that is already there is left alone: it may hold the user's branches. */
async function copySample(context: vscode.ExtensionContext) {
  const home = vscode.workspace.workspaceFolders?.[0]?.uri ?? context.globalStorageUri;
  const [from, to] = [context.asAbsolutePath('media/sample'), join(home.fsPath, '.retac', 'sample')];
  try {
    for (const entry of await readdir(from, { recursive: true, withFileTypes: true })) {
      if (entry.isDirectory()) continue;
      const name = relative(from, join(entry.parentPath, entry.name));
      await mkdir(dirname(join(to, name)), { recursive: true });
      // Not copyFile, which would keep the mode of a read-only installation.
      await writeFile(join(to, name), await readFile(join(from, name)), { flag: 'wx' }).catch((error: unknown) => {
        if (codeOf(error) !== 'EEXIST') throw error;
      });
    }
  } catch (error) {
    throw cannotWrite(to, error);
  }
  return to;
}
