import type * as vscode from 'vscode';
import type { Workbench } from '../workbench';

export const registerDebugging: (workbench: Workbench) => vscode.Disposable[] = () => [];
