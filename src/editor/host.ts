import { dirname } from 'node:path';
import * as vscode from 'vscode';
import { ModelDirectory } from '../models/directory';
import { ToolServer } from '../operations/remote/server';
import type { Host } from '../runs/host';
import { Worker } from '../worker/client';
import { namedModels } from './commands/settings';
import type { Workbench } from './workbench';

export const secretFor = (baseUrl: string) => `key:${baseUrl.replace(/\/+$/, '')}`;

/** The host for a run or a video at `path`. Its worker starts on first use; stop it if it may have. */
export function hostFor({ context, workerScript }: Workbench, path: string): Host {
  const uri = vscode.Uri.file(path);
  const workspace = vscode.workspace.getWorkspaceFolder(uri) ?? vscode.workspace.workspaceFolders?.[0];
  const models = new ModelDirectory({
    environment: process.env,
    storedKey: (baseUrl) => context.secrets.get(secretFor(baseUrl)),
    chosen: namedModels(context),
    remedies: {
      address: 'Use "ReTAC: Choose Model" for a new run, or "Rerun with Model" for a saved one.',
      key: 'Run "ReTAC: Choose Model" to enter another.',
    },
  });
  // With no folder open, a run in `.retac/runs` belongs to the folder that holds that `.retac`.
  const folder = workspace?.uri.fsPath ?? dirname(path).replace(/[\\/]\.retac([\\/].*)?$/, '');
  const settings = vscode.workspace.getConfiguration('retac', uri);
  const address = vscode.workspace.isTrusted ? settings.get<string>('tools') : undefined;
  return {
    folder,
    worker: new Worker(workerScript),
    models,
    modelFolder: settings.get<string>('weights') || undefined,
    tools: address
      ? new ToolServer({ address, folder, timeoutSeconds: settings.get<number>('toolTimeout') })
      : undefined,
  };
}
