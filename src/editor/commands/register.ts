// Each command loads its code when it is first called, which keeps activation light.
import * as vscode from 'vscode';
import { registerModelStatus } from '../models/status';
import { registerProblems } from '../problems/register';
import { registerSidebar } from '../sidebar/register';
import type { Workbench } from '../workbench';
import { command, notifyOfError } from './notices';
import { onRun } from './on-run';
import { openWalkthrough } from './tour';

export function registerCommands(workbench: Workbench): vscode.Disposable[] {
  const reruns = () => import('./rerun');
  return [
    vscode.commands.registerCommand('retac.ask', async (argument: unknown, selection: unknown) => {
      const { ask, askDirectly } = await import('./ask');
      if (argument instanceof Object && 'question' in argument) return askDirectly(workbench, argument);
      // The Explorer gives the item that was clicked, and then the whole selection.
      const uris = (Array.isArray(selection) ? selection : [argument]).filter((uri) => uri instanceof vscode.Uri);
      return ask(workbench, uris).catch(notifyOfError);
    }),
    command('retac.chooseModel', async () => (await import('../models/choose')).chooseModel(workbench)),
    command('retac.chooseAgent', async () => (await import('./agent')).chooseAgent()),
    command('retac.openSample', async (argument) => (await import('./sample')).openSample(workbench, argument)),
    command('retac.getStarted', () => openWalkthrough(workbench.context)),
    onRun(workbench, 'retac.rerun', async (subject) => (await reruns()).rerun(workbench, subject)),
    onRun(workbench, 'retac.rerunWithModel', async (subject) => (await reruns()).rerunWithModel(workbench, subject)),
    onRun(workbench, 'retac.retake', async (subject) => (await reruns()).retake(workbench, subject)),
    onRun(workbench, 'retac.retakeWithModel', async (subject) =>
      (await reruns()).retake(workbench, subject, { withModel: true }),
    ),
    onRun(workbench, 'retac.cancel', async (subject) => (await reruns()).cancel(workbench, subject)),
    workbench.onDidChangeActiveRun((run) => vscode.commands.executeCommand('setContext', 'retac.hasRun', Boolean(run))),
    ...registerModelStatus(),
    ...registerSidebar(workbench),
    ...registerProblems(workbench),
  ];
}
