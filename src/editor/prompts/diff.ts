// A branch's templates against today's, in VS Code's diff view.
import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import * as z from 'zod';
import { findAgent } from '../../agents/registry';
import { templatePath } from '../../prompts/files';
import { agentOf } from '../../runs/agent';
import { templatesOf } from '../../runs/execute';
import { promptFolderOf } from '../../runs/host';
import { readRun } from '../../storage/run-reader';
import { notify } from '../commands/notices';
import type { Subject } from '../commands/target';
import { hostFor } from '../host';
import type { Workbench } from '../workbench';
import { TEMPLATE_SCHEME } from './prompt-file';

/** Enough to find the text again after a reload. */
const Source = z.union([
  z.object({ file: z.string(), digest: z.string() }),
  z.object({ agent: z.string(), role: z.string() }),
]);

const uriOf = (role: string, source: z.infer<typeof Source>) =>
  vscode.Uri.from({ scheme: TEMPLATE_SCHEME, path: `/${role}.md`, query: JSON.stringify(source) });

export function templateText({ query }: vscode.Uri) {
  const source = Source.parse(JSON.parse(query));
  if ('file' in source) return readRun(source.file).texts.get(source.digest) ?? '';
  return findAgent(source.agent).roles.find(({ name }) => name === source.role)?.template ?? '';
}

export async function diffPrompts(workbench: Workbench, { run, branch }: Subject) {
  const agent = agentOf(run.history.header);
  const folder = promptFolderOf(hostFor(workbench, run.file));
  const recorded = templatesOf(run.history, branch);
  const changed: [label: vscode.Uri, then: vscode.Uri, now: vscode.Uri][] = [];
  for (const { name: role, template } of agent.roles) {
    const digest = branch.templates[role];
    // A role that is newer than the run has nothing to be compared with.
    if (digest === undefined) continue;
    const path = templatePath(folder, agent.name, role);
    const own = existsSync(path) ? await vscode.workspace.openTextDocument(path) : undefined;
    if ((own?.getText().replaceAll('\r\n', '\n') ?? template) === recorded[role]) continue;
    const now = own?.uri ?? uriOf(role, { agent: agent.name, role });
    changed.push([now, uriOf(role, { file: run.file, digest }), now]);
  }
  const [only] = changed;
  if (!only) return notify('info', `Branch ${branch.id} has today's prompts.`);
  if (changed.length > 1)
    return vscode.commands.executeCommand('vscode.changes', `Prompts (${branch.id} ↔ today)`, changed);
  return vscode.commands.executeCommand(
    'vscode.diff',
    only[1],
    only[2],
    `${only[1].path.slice(1)} (${branch.id} ↔ today)`,
  );
}
