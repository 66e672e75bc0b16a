import type * as vscode from 'vscode';
import type { Workbench } from '../workbench';

export const registerPromptEditing: (workbench: Workbench) => vscode.Disposable[] = () => [];
