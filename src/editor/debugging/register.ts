// The debugger's code loads when a session is first asked for, which keeps activation light.
import * as vscode from 'vscode';
import { command } from '../commands/notices';
import type { Workbench } from '../workbench';

const TYPE = 'retac';
const configurations = () => import('./configurations');

export function registerDebugging(workbench: Workbench): vscode.Disposable[] {
  const { debug } = vscode;
  return [
    debug.registerDebugAdapterDescriptorFactory(TYPE, {
      createDebugAdapterDescriptor: async (session) => (await import('./session')).adapterFor(workbench, session),
    }),
    debug.registerDebugConfigurationProvider(TYPE, {
      provideDebugConfigurations: async () => (await configurations()).STARTERS,
      async resolveDebugConfiguration(_, given) {
        if (given.request) return given;
        const guessed = await (await configurations()).guess(workbench);
        return guessed && { ...given, ...guessed };
      },
      resolveDebugConfigurationWithSubstitutedVariables: async (folder, given) =>
        (await configurations()).complete(folder, given),
    }),
    debug.registerDebugConfigurationProvider(
      TYPE,
      { provideDebugConfigurations: async (folder) => (await configurations()).forRuns(folder) },
      vscode.DebugConfigurationProviderTriggerKind.Dynamic,
    ),
    command('retac.stepThrough', async (argument) => {
      const configuration = await (await configurations()).forSubject(workbench, argument);
      return configuration && debug.startDebugging(undefined, configuration);
    }),
  ];
}
