import * as vscode from 'vscode';
import { messageOf, RetacError } from '../../errors';
import { plainNotice } from '../workbench';

/** Buttons, by title: the command that each runs, and its arguments. */
export type Actions = Record<string, [command: string, ...args: unknown[]]>;

const SHOW = {
  info: vscode.window.showInformationMessage,
  warning: vscode.window.showWarningMessage,
  error: vscode.window.showErrorMessage,
};

/** Not awaited: a notification may never be answered. */
export function notify(level: keyof typeof SHOW, message: string, actions: Actions = {}) {
  void SHOW[level](plainNotice(message), ...Object.keys(actions)).then((title) => {
    const action = title && actions[title];
    return action && vscode.commands.executeCommand(...action);
  });
}

export const needsModel = (message: string) => /Choose (a |a vision )?model/i.test(message);

export function notifyOfError(error: unknown, actions: Actions = {}) {
  if (error instanceof RetacError && error.kind === 'cancelled') return;
  const message = messageOf(error);
  // A notification shows one line at first, which a prompt file's path would fill.
  const inPrompt = /[\\/]\.retac[\\/]prompts[\\/](.+\.md:\d+: .*)/s.exec(message)?.[1];
  if (inPrompt) return notify('error', inPrompt, { 'Show Problems': ['workbench.actions.view.problems'] });
  notify('error', message, { ...actions, ...(needsModel(message) && { 'Choose Model': ['retac.chooseModel'] }) });
}

/** Registers a command whose errors reach the user with their remedy. */
export const command = (id: string, run: (...args: unknown[]) => unknown) =>
  vscode.commands.registerCommand(id, async (...args: unknown[]) => {
    try {
      return await run(...args);
    } catch (error) {
      notifyOfError(error);
    }
  });

/** Labels turn `$(name)` into an icon. */
export const withoutIcons = (text: string) => text.replaceAll('$(', '\\$(');
