import type * as vscode from 'vscode';
import type { Workbench } from '../workbench';

export const registerRunEditor: (workbench: Workbench) => vscode.Disposable[] = () => [];
