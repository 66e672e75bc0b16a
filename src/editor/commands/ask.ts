import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import { findAgent, rulesOf } from '../../agents/registry';
import { messageOf } from '../../errors';
import { RULES } from '../../models/names';
import { prepareRun } from '../../runs/prepare';
import { Asking, startRun } from '../../runs/start';
import { letter } from '../../text';
import { parseInput } from '../../validation';
import { chooseModel } from '../models/choose';
import { closeRunTabs } from '../run-tabs';
import { plainNotice, requireTrust, type Workbench } from '../workbench';
import { chooseAgent, chosenAgent, withAgentSettings } from './agent';
import { splitChoices, splitLettered } from './choices';
import { newBox, askText } from './dialogs';
import { nameOf, pathsOf, pickMedia } from './media';
import { announce, outcomeOf } from './outcome';
import { chosenModel, withSettings } from './settings';

const LAST = 'lastQuestion';

/** Runs a question, and opens the run as soon as there is anything to show. */
async function start(workbench: Workbench, asking: Asking) {
  let opened: { file: string; tab: Thenable<unknown> } | undefined;
  const open = (file: string) => void (opened ??= { file, tab: workbench.openEditor(file) });
  try {
    return await workbench.workWithProgress(
      plainNotice(`Asking about ${nameOf(asking.media)}`),
      asking.media[0] ?? '',
      (host, hooks) => startRun(host, withAgentSettings(asking), hooks),
      { onPrelude: open, onStart: open },
    );
  } catch (error) {
    // It was cancelled, or failed, before it had a file.
    if (opened && !existsSync(opened.file)) await opened.tab.then(() => opened && closeRunTabs(opened.file));
    throw error;
  }
}

/** For other extensions and scripts: no dialogs, and bad input rejects. */
export async function askDirectly(workbench: Workbench, given: object) {
  parseInput(Asking, given, 'The question cannot be asked', 'Correct it and ask again.');
  return outcomeOf(await start(workbench, given as Asking));
}

export async function ask(workbench: Workbench, selected: readonly vscode.Uri[]) {
  requireTrust();
  const media = selected.length > 0 ? pathsOf(selected) : await pickMedia();
  if (!media) return undefined;
  const asked = await workbench.preparing(
    media[0] ?? '',
    (host, signal) => prepareRun(host, { media, ...withSettings({}) }, signal),
    () => askAnswerable(workbench, `Ask about ${nameOf(media)}`),
  );
  return asked && announce(await start(workbench, { media, ...asked }));
}

/** A question, and a model too if the rules do not know its form. */
async function askAnswerable(workbench: Workbench, title: string) {
  const asked = await askQuestion(workbench, title);
  if (!asked) return undefined;
  for (let refusal; (refusal = refusalOf(asked.question, asked.choices));) {
    const options = { modal: true, detail: `${refusal} Your question is kept.` };
    const agreed = await vscode.window.showWarningMessage('This question needs a model.', options, 'Choose Model');
    if (!agreed || !(await chooseModel(workbench))) return undefined;
  }
  return asked;
}

/** Both boxes start from the last question, since one is often put to several videos. */
export async function askQuestion({ context: { workspaceState } }: Workbench, title: string) {
  const last = workspaceState.get(LAST, { question: 'Which appears first?', choices: '' });
  const question = await typeQuestion(title, last.question);
  if (question === undefined) return undefined;
  const earlier = question === last.question ? last.choices : '';
  await workspaceState.update(LAST, { question, choices: earlier });
  const pasted = splitLettered(question);
  if (pasted?.before) return { question: pasted.before, choices: pasted.choices };

  const choices = await askText({
    title: question,
    value: earlier,
    placeHolder: 'couch, tv, sink',
    prompt: 'The choices, between commas or semicolons. Leave it empty for an open answer.',
    validateInput: (text) => remarkOn(splitChoices(text)),
  });
  if (choices === undefined) return undefined;
  await workspaceState.update(LAST, { question, choices });
  return { question, choices: splitChoices(choices) };
}

/** The box's button changes the agent, and keeps what was typed. */
async function typeQuestion(title: string, value: string): Promise<string | undefined> {
  const [model, agent] = [chosenModel(), chosenAgent()];
  const box = newBox({
    title,
    value,
    prompt:
      model === RULES && agent === Asking.shape.agent.parse(undefined)
        ? 'Your question. The built-in rules know order of appearance, counts, sizes, distances and directions.'
        : plainNotice(`Your question, for the ${agent} agent${model === RULES ? '' : ` with ${model}`}.`),
    buttons: [{ iconPath: new vscode.ThemeIcon('hubot'), tooltip: `Choose another agent than ${agent}` }],
  });
  const outcome = await new Promise<'accepted' | 'agent' | undefined>((ended) => {
    box.onDidChangeValue(() => (box.validationMessage = undefined));
    box.onDidAccept(() => (box.value.trim() ? ended('accepted') : (box.validationMessage = 'Type a question.')));
    box.onDidTriggerButton(() => ended('agent'));
    box.onDidHide(() => ended(undefined));
    box.show();
  });
  const typed = box.value;
  box.dispose();
  if (outcome !== 'agent') return outcome && typed;
  await chooseAgent();
  return typeQuestion(title, typed);
}

function remarkOn(choices: readonly string[]) {
  if (choices.length > 26) return 'Give 26 choices at most.';
  if (choices.length === 0) return undefined;
  const message = plainNotice(choices.map((choice, index) => `${letter(index)} ${choice}`).join('  ·  '));
  return { message, severity: vscode.InputBoxValidationSeverity.Info };
}

/** Why the chosen model cannot answer, if it cannot. */
function refusalOf(question: string, choices: readonly string[]) {
  if (chosenModel() !== RULES) return undefined;
  try {
    rulesOf(findAgent(chosenAgent())).admit(question, choices);
    return undefined;
  } catch (error) {
    // The cause only: the dialog's button is the remedy.
    return messageOf(error).replace(/(?<=\.) .*/s, '');
  }
}
