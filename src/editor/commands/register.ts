import type * as vscode from 'vscode';
import type { Workbench } from '../workbench';

export const registerCommands: (workbench: Workbench) => vscode.Disposable[] = () => [];
