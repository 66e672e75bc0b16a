import * as vscode from 'vscode';
import { inputError, messageOf } from '../../errors';
import { promptOf } from '../../models/endpoint/endpoint-model';
import { jsonSchemaOf } from '../../validation';
import type { Workbench } from '../workbench';
import { previewUriOf } from './prompt-file';
import { roleOf, trialOf } from './trial';

/** The prompt that the file's unsaved text gives, or why there is none. */
export async function previewText(workbench: Workbench, source: vscode.Uri) {
  const [role, trial] = [roleOf(source), trialOf(workbench, source)];
  if (!role) return 'No role reads this file.';
  if (!trial) return 'Open a run to see this prompt with real inputs.';
  try {
    const inputs = await trial.inputs();
    if (!inputs) return `This branch has no ${role.name} call to take inputs from.`;
    const template = (await vscode.workspace.openTextDocument(source)).getText().replaceAll('\r\n', '\n');
    return promptOf({ role: role.name, template, inputs, replySchema: jsonSchemaOf(role.reply, 'output') });
  } catch (error) {
    return messageOf(error);
  }
}

/** Below the prompt, since the run is beside it. The focus stays in the prompt. */
export async function showPreview(argument: unknown) {
  const source = argument instanceof vscode.Uri ? argument : vscode.window.activeTextEditor?.document.uri;
  if (!source || !roleOf(source)) throw inputError('This is not a prompt file.', 'Run "ReTAC: Edit Prompt" first.');
  const document = await vscode.workspace.openTextDocument(previewUriOf(source));
  await vscode.languages.setTextDocumentLanguage(document, 'retac-preview');
  const editorOf = ({ scheme, path }: vscode.Uri) =>
    vscode.window.visibleTextEditors.find(
      ({ document: { uri } }) => uri.scheme === scheme && (uri.path === path || scheme !== 'file'),
    );
  const backToPrompt = () => vscode.window.showTextDocument(source, { viewColumn: editorOf(source)?.viewColumn });
  let viewColumn = editorOf(document.uri)?.viewColumn;
  if (viewColumn === undefined) {
    await backToPrompt();
    await vscode.commands.executeCommand('workbench.action.newGroupBelow');
    viewColumn = vscode.ViewColumn.Active;
  }
  await vscode.window.showTextDocument(document.uri, { viewColumn, preview: true });
  await backToPrompt();
}
