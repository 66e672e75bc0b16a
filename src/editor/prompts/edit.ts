import * as vscode from 'vscode';
import type { Agent } from '../../agents/agent';
import { AGENTS } from '../../agents/registry';
import { inputError } from '../../errors';
import { exportTemplate } from '../../prompts/files';
import { agentOf } from '../../runs/agent';
import { promptFolderOf } from '../../runs/host';
import { pick } from '../commands/dialogs';
import { callOfRole, callsBehind, withSubject, type Subject } from '../commands/target';
import { hostFor } from '../host';
import type { Workbench } from '../workbench';
import { promptAt } from './prompt-file';

export function editPromptOf(workbench: Workbench, argument: unknown) {
  if (argument === undefined && !workbench.activeRun) return editPrompt(workbench);
  const shown = vscode.window.activeTextEditor?.document.uri;
  // From a prompt file, the user wants another role's.
  const inPrompt = argument === undefined && shown && promptAt(shown);
  return withSubject(workbench, argument, (subject) =>
    editPrompt(workbench, inPrompt ? { ...subject, node: undefined } : subject),
  );
}

/** Opens the prompt of the selected call, or of a role that the user picks, beside the run. */
async function editPrompt(workbench: Workbench, subject?: Subject) {
  const place = subject?.run.file ?? vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  if (place === undefined) throw inputError('Prompts are kept in a folder.', 'Open a folder or a run first.');
  const agents = subject ? [agentOf(subject.run.history.header)] : AGENTS;
  const selected = subject && callsBehind(subject.branch, subject.node)[0]?.effect?.name;
  const prompts = agents.flatMap((agent) => agent.roles.map((role) => optionOf(agent, role)));
  const picked =
    prompts.find(({ label }) => label === selected) ??
    (await pick(prompts, { title: 'Edit the prompt of', matchOnDescription: true }));
  if (!picked) return undefined;

  const { file } = exportTemplate(promptFolderOf(hostFor(workbench, place)), picked.agent, picked.role);
  if (subject) {
    const { run, branch, node } = subject;
    const call = picked.label === selected ? node : (callOfRole(branch, node, picked.label)?.ref ?? node);
    await vscode.commands.executeCommand('retac.reveal', { file: run.file, branch: branch.id, node: call });
  }
  const viewColumn = subject && vscode.ViewColumn.Beside;
  await vscode.window.showTextDocument(vscode.Uri.file(file), { viewColumn, preview: false });
  return file;
}

const optionOf = (agent: Agent, role: Agent['roles'][number]) => ({
  label: role.name,
  description: role.template.replace(/\{\{.*?\}\} ?/g, '').split(/(?<=\.)\s/)[0],
  agent: agent.name,
  role,
});
