// What a code tab says of the code's last run.
import * as vscode from 'vscode';
import type { Visit } from '../../graph/history';
import type { executionOf } from '../../runs/source';
import { brief } from '../../text';
import { withoutIcons } from '../commands/notices';
import { lens } from '../lens';
import { uriOf } from './address';

type Execution = NonNullable<ReturnType<typeof executionOf>>;

export function lensesOf(file: string, { inputs, result, error }: Execution) {
  const opening = (title: string, { ref, id }: Visit) =>
    lens(
      title,
      'vscode.open',
      [uriOf({ file, node: ref }, 'json'), { viewColumn: vscode.ViewColumn.One }],
      `Open ${id}`,
    );
  const said = withoutIcons(brief(error ?? result.summary, 80));
  const hasEnded = result.value !== undefined;
  return [
    ...inputs.map((input) => opening(`Inputs: ${withoutIcons(brief(input.summary, 40))}`, input)),
    hasEnded ? opening(error === undefined ? `$(pass) ${said}` : `$(error) ${said}`, result) : lens(said),
  ];
}

export function problemsOf(document: vscode.TextDocument, execution: Execution | undefined) {
  if (execution?.error === undefined) return [];
  const { range } = document.lineAt(Math.max(Math.min(execution.line, document.lineCount) - 1, 0));
  return [Object.assign(new vscode.Diagnostic(range, execution.error), { source: 'ReTAC' })];
}
