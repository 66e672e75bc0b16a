import * as vscode from 'vscode';
import * as z from 'zod';
import { blameAndPropose, blameEach, describeCost, planBatch } from '../../annotation/blame/batch';
import { planBlame } from '../../annotation/blame/blame';
import { readEvaluation } from '../../evaluation/read';
import { count, letter } from '../../text';
import { parseInput } from '../../validation';
import { notify, withoutIcons } from '../commands/notices';
import type { Subject } from '../commands/target';
import { requireTrust, type Workbench } from '../workbench';

const TITLE = 'Find the first error';

const Chosen = z.object({
  folder: z.string(),
  variant: z.string().optional(),
  questions: z.array(z.string()).optional(),
  wrongBelow: z.number().optional(),
});

async function askTruth(choices: readonly string[]) {
  const placeHolder = 'What is the right answer?';
  if (choices.length === 0) return vscode.window.showInputBox({ title: TITLE, placeHolder });
  const items = choices.map((text, index) => ({ label: letter(index), description: withoutIcons(text) }));
  return (await vscode.window.showQuickPick(items, { title: TITLE, placeHolder, matchOnDescription: true }))?.label;
}

async function agreesToPay(calls: number, runs: number) {
  if (calls === 0) return true;
  const item = { label: '$(beaker) Run the experiments', detail: describeCost(calls, runs) };
  const placeHolder = 'Each call is asked again, and compared with runs that keep it';
  return (await vscode.window.showQuickPick([item], { title: TITLE, placeHolder })) !== undefined;
}

export async function blameRun(workbench: Workbench, { run: { file, history }, branch }: Subject) {
  requireTrust();
  const truth = history.header.truth?.answer ?? (await askTruth(history.header.choices));
  if (truth === undefined) return undefined;
  const blaming = { truth, branch: branch.id };
  if (!(await agreesToPay(planBlame(history, blaming).calls, 1))) return undefined;
  const { findings, label } = await workbench.workWithProgress(TITLE, file, (host, hooks) =>
    blameAndPropose(host, file, blaming, hooks),
  );
  if (!label) notify('info', `No cause was shown. ${findings.evidence[0] ?? ''}`);
  else {
    const target = { file, branch: label.context.branch, node: label.subject.node?.ref };
    await vscode.commands.executeCommand('retac.reveal', target);
    notify('info', `The first error is in ${findings.node ?? ''}. Accept or change the proposed label.`);
  }
  return findings;
}

export async function blameEvaluation(workbench: Workbench, argument: unknown) {
  requireTrust();
  const chosen = parseInput(Chosen, argument, "The command's argument", 'Give {folder, variant, questions}.');
  const { runs, calls, labelled, skipped } = planBatch(
    workbench.hostFor(chosen.folder),
    readEvaluation(chosen.folder),
    chosen,
  );
  if (!(await agreesToPay(calls, runs.length))) return;
  const all = await workbench.workWithProgress(TITLE, chosen.folder, async (host, hooks) => {
    const found = [];
    for await (const findings of blameEach(host, runs, chosen, hooks)) found.push(findings);
    return found;
  });
  const named = all.filter(({ node }) => node !== null).length;
  const why = named === 0 ? (all[0]?.evidence[0] ?? skipped[0] ?? '') : '';
  notify(
    'info',
    `Proposed ${count(named, 'label')} for ${count(all.length, 'wrong answer')}; ${labelled} had one already. ${why}`.trim(),
    named + labelled > 0 ? { Review: ['retac.annotateEvaluation', chosen] } : {},
  );
}
