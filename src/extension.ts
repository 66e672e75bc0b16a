import type * as vscode from 'vscode';
import { registerBlame } from './editor/blame/register';
import { registerAnnotation } from './editor/annotation/register';
import { registerCodeEditing } from './editor/code/register';
import { registerCommands } from './editor/commands/register';
import { registerDebugging } from './editor/debugging/register';
import { registerEvaluations } from './editor/evaluation/register';
import { registerExchange } from './editor/exchange/register';
import { registerPromptEditing } from './editor/prompts/register';
import { registerRunEditor } from './editor/run-editor/register';
import { Workbench } from './editor/workbench';

export function activate(context: vscode.ExtensionContext) {
  const workbench = new Workbench(context);
  const features = [
    registerRunEditor,
    registerCommands,
    registerPromptEditing,
    registerCodeEditing,
    registerDebugging,
    registerEvaluations,
    registerAnnotation,
    registerExchange,
    registerBlame,
  ];
  context.subscriptions.push(workbench, ...features.flatMap((register) => register(workbench)));
}
