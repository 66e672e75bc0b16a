import * as vscode from 'vscode';
import { failure } from '../../errors';

export const PROMPT_FILES: vscode.DocumentSelector = { scheme: 'file', pattern: '**/.retac/prompts/*/*.md' };

export const PREVIEW_SCHEME = 'retac-preview';
export const TEMPLATE_SCHEME = 'retac-template';

export const previewUriOf = (source: vscode.Uri) =>
  vscode.Uri.from({ scheme: PREVIEW_SCHEME, path: `${promptAt(source)?.role ?? ''} preview`, query: source.fsPath });

export const sourceOf = (preview: vscode.Uri) => vscode.Uri.file(preview.query);

export const RULES_IGNORE_PROMPTS = 'This run is rule-based: a prompt cannot change the replies of the rules.';

/** The agent and the role that a file is the prompt of, if it is one. */
export function promptAt({ scheme, path }: vscode.Uri) {
  const [, agent, role] = /\/\.retac\/prompts\/([^/]+)\/([^/]+)\.md$/.exec(path) ?? [];
  return scheme === 'file' && agent && role ? { agent, role } : undefined;
}

/** Runs read prompts from disk, so what is on screen is saved first. */
export async function savePrompts() {
  for (const document of vscode.workspace.textDocuments) {
    if (document.isDirty && promptAt(document.uri) && !(await document.save()))
      throw failure(`${document.fileName} could not be saved.`, 'Save it, then rerun.');
  }
}
