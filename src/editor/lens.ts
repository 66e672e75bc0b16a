import * as vscode from 'vscode';

/** A link above a file's first line, or with no command, a remark. */
export const lens = (title: string, command = '', args: unknown[] = [], tooltip?: string) =>
  new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), { title, command, arguments: args, tooltip });
