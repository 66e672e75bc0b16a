// The code behind each provider loads when a prompt file is first opened.
import * as vscode from 'vscode';
import { command } from '../commands/notices';
import { onRun } from '../commands/on-run';
import type { Workbench } from '../workbench';
import { PREVIEW_SCHEME, PROMPT_FILES, promptAt, sourceOf, TEMPLATE_SCHEME } from './prompt-file';

const SETTLE_MS = 60;

export function registerPromptEditing(workbench: Workbench): vscode.Disposable[] {
  const { languages, workspace } = vscode;
  const problems = languages.createDiagnosticCollection('retac-prompts');
  const previewChanged = new vscode.EventEmitter<vscode.Uri>();
  const lensesChanged = new vscode.EventEmitter<void>();

  async function check(document: vscode.TextDocument) {
    const { version } = document;
    const found = await (await import('./language')).diagnostics(workbench, document);
    if (document.version === version && !document.isClosed) problems.set(document.uri, found);
  }

  let pending: NodeJS.Timeout | undefined;
  /** The text, the run or its selection has changed. Bursts become one update. */
  const update = () => {
    pending ??= setTimeout(() => {
      pending = undefined;
      lensesChanged.fire();
      for (const document of workspace.textDocuments) {
        if (promptAt(document.uri)) void check(document);
        if (document.uri.scheme === PREVIEW_SCHEME) previewChanged.fire(document.uri);
      }
    }, SETTLE_MS);
  };
  const updateFor = ({ uri }: vscode.TextDocument) => promptAt(uri) && update();

  let following = vscode.Disposable.from();
  const follow = (run = workbench.activeRun) => {
    following.dispose();
    following = vscode.Disposable.from(...(run ? [run.onDidChange(update), run.onDidFocus(update)] : []));
    update();
  };
  follow();

  return [
    vscode.Disposable.from(problems, previewChanged, lensesChanged),
    new vscode.Disposable(() => {
      following.dispose();
      clearTimeout(pending);
    }),
    workbench.onDidChangeActiveRun(follow),
    workspace.onDidOpenTextDocument(updateFor),
    vscode.window.onDidChangeVisibleTextEditors(update),
    workspace.onDidChangeTextDocument(({ document }) => updateFor(document)),
    workspace.onDidCloseTextDocument(({ uri }) => problems.delete(uri)),

    languages.registerCompletionItemProvider(
      PROMPT_FILES,
      { provideCompletionItems: async (document, at) => (await import('./language')).completions(document, at) },
      ...['{', '%', ' ', '.', '|'],
    ),
    languages.registerHoverProvider(PROMPT_FILES, {
      provideHover: async (document, at) => (await import('./language')).hover(workbench, document, at),
    }),
    languages.registerCodeLensProvider(PROMPT_FILES, {
      onDidChangeCodeLenses: lensesChanged.event,
      provideCodeLenses: async (document) => (await import('./lenses')).promptLenses(workbench, document),
    }),
    languages.registerCodeLensProvider(
      { scheme: PREVIEW_SCHEME },
      {
        onDidChangeCodeLenses: lensesChanged.event,
        provideCodeLenses: async ({ uri }) => (await import('./lenses')).previewLenses(workbench, sourceOf(uri)),
      },
    ),
    workspace.registerTextDocumentContentProvider(PREVIEW_SCHEME, {
      onDidChange: previewChanged.event,
      provideTextDocumentContent: async (uri) => (await import('./preview')).previewText(workbench, sourceOf(uri)),
    }),
    workspace.registerTextDocumentContentProvider(TEMPLATE_SCHEME, {
      provideTextDocumentContent: async (uri) => (await import('./diff')).templateText(uri),
    }),

    command('retac.editPrompt', async (argument) => (await import('./edit')).editPromptOf(workbench, argument)),
    command('retac.previewPrompt', async (argument) => (await import('./preview')).showPreview(argument)),
    onRun(workbench, 'retac.diffPrompts', async (subject) => (await import('./diff')).diffPrompts(workbench, subject)),
  ];
}
