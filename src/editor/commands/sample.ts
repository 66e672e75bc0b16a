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

/** `node` is how the ref of the node to select begins. */
const NEXT = {
  edit: { command: 'retac.reveal', node: 'evidence/' },
  space: { command: 'retac.revealIn3d', node: 'reasoning' },
  step: { command: 'retac.stepThrough', node: undefined },
  prompt: { command: 'retac.editPrompt', node: 'reasoning' },
  annotate: { command: 'retac.reveal', node: 'evidence/s' },
};

export async function openSample(workbench: Workbench, argument: unknown) {
  const { run, next } = parseInput(Opening, argument ?? {}, 'The sample cannot be opened', 'Give no argument.');
  const folder = await copySample(workbench.context);
  const file = join(folder, `${run}.retac`);
  if (next === 'evaluate') await evaluateSample(workbench, folder);
  else await workbench.openEditor(file);
  if (next && next !== 'evaluate') {
    const { command, node: start } = NEXT[next];
    const node = start && [...findBranch(readRun(file)).visits.keys()].find((ref) => ref.startsWith(start));
    await vscode.commands.executeCommand(command, { file, node });
  }
  if (next) await vscode.commands.executeCommand('setContext', `retac.toured.${next}`, true);
  return file;
}

/** By the rules, whatever model is chosen, so that the tour spends nothing. */
async function evaluateSample(workbench: Workbench, sample: string) {
  const out = join(dirname(sample), 'evaluations', 'sample');
  const { runEvaluation } = await import('../evaluation/running');
  if (existsSync(manifestIn(out))) await openEvaluation(out);
  else await runEvaluation(workbench, { benchmark: 'table', data: join(sample, 'questions.csv'), out });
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
