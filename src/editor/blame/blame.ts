import * as vscode from 'vscode';
import { blameAndPropose, blameEach, describeCost, planBatch } from '../../annotation/blame/batch';
import { DEFAULT_MAX_CALLS, planBlame } from '../../annotation/blame/blame';
import { readEvaluation } from '../../evaluation/read';
import { count, letter } from '../../text';
import { parseInput } from '../../validation';
import { QueueChoice } from '../annotation/queue-choice';
import { notify, withoutIcons } from '../commands/notices';
import { askText, pick, askNumber } from '../commands/dialogs';
import { wrongBelow } from '../commands/settings';
import type { Subject } from '../commands/target';
import { placeOfRuns } from '../evaluation/folders';
import { hostFor } from '../host';
import { requireTrust, type Workbench } from '../workbench';

const TITLE = 'Find the first error';

async function askTruth(choices: readonly string[]) {
  const placeHolder = 'What is the right answer?';
  if (choices.length === 0) return askText({ title: TITLE, placeHolder });
  const items = choices.map((text, index) => ({ label: letter(index), description: withoutIcons(text) }));
  return (await pick(items, { title: TITLE, placeHolder, matchOnDescription: true }))?.label;
}

/** The most calls for each run, if the user agrees to the cost. `callsWithin` quotes it under that limit. */
async function agreedLimit(
  runs: number,
  callsWithin: (maxCalls: number) => number,
  maxCalls = DEFAULT_MAX_CALLS,
): Promise<number | undefined> {
  const calls = callsWithin(maxCalls);
  if (calls === 0) return maxCalls;
  const run = { label: '$(beaker) Run the experiments', detail: describeCost(calls, runs, maxCalls) };
  const limit = { label: '$(dashboard) Set another limit…', description: `than ${count(maxCalls, 'call')} for a run` };
  const placeHolder = 'Each call is asked again, and compared with runs that keep it';
  const picked = await pick([run, limit], {
    title: TITLE,
    placeHolder,
  });
  if (!picked || picked === run) return picked && maxCalls;
  return agreedLimit(
    runs,
    callsWithin,
    (await askNumber(TITLE, 'The most model calls for each run', maxCalls, 1)) ?? maxCalls,
  );
}

export async function blameRun(workbench: Workbench, { run: { file, history }, branch }: Subject) {
  requireTrust();
  const truth = history.header.truth?.answer ?? (await askTruth(history.header.choices));
  if (truth === undefined) return undefined;
  const blaming = { truth, branch: branch.id, wrongBelow: wrongBelow() };
  const maxCalls = await agreedLimit(1, () => planBlame(history, blaming).calls);
  if (maxCalls === undefined) return undefined;
  const { findings, label } = await workbench.workWithProgress(TITLE, file, (host, hooks) =>
    blameAndPropose(host, file, { ...blaming, maxCalls }, hooks),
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
  const chosen = parseInput(QueueChoice, argument, "The command's argument", 'Give {folder, variant, questions}.');
  const evaluation = readEvaluation(chosen.folder);
  const place = placeOfRuns(chosen.folder);
  const plan = (maxCalls?: number) => planBatch(hostFor(workbench, place), evaluation, { ...chosen, maxCalls });
  const { runs, calls, labelled, skipped } = plan();
  const maxCalls = await agreedLimit(runs.length, (most) => (most === DEFAULT_MAX_CALLS ? calls : plan(most).calls));
  if (maxCalls === undefined) return;
  const all = await workbench.workWithProgress(TITLE, place, async (host, hooks) => {
    const found = [];
    for await (const findings of blameEach(host, runs, { ...chosen, maxCalls }, hooks)) found.push(findings);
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
