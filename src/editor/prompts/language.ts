import { getProperty } from 'dot-prop';
import * as vscode from 'vscode';
import { AGENTS } from '../../agents/registry';
import { faultOf, render, type TemplateFault } from '../../prompts/template';
import { faultsIn } from '../../prompts/variables';
import { brief } from '../../text';
import { jsonSchemaOf } from '../../validation';
import type { Workbench } from '../workbench';
import { roleOf, trialOf } from './trial';
import { termAt, termsAt } from './vocabulary';

const { Variable, Function: Filter, Keyword } = vscode.CompletionItemKind;
const KINDS = { variable: Variable, filter: Filter, tag: Keyword };
const LONGEST_VALUE = 1500;

const realInputs = async (workbench: Workbench, uri: vscode.Uri) =>
  trialOf(workbench, uri)
    ?.inputs()
    ?.catch(() => undefined);

export function completions(document: vscode.TextDocument, position: vscode.Position) {
  const role = roleOf(document.uri);
  const terms = role ? termsAt(document.getText(), document.offsetAt(position), jsonSchemaOf(role.inputs)) : [];
  // Markdown's words run across underscores and dots.
  const start = document.getWordRangeAtPosition(position, /\w+/)?.start ?? position;
  return terms.map(({ kind, name, shape, meaning }, index) =>
    Object.assign(new vscode.CompletionItem({ label: name, description: brief(meaning ?? shape, 60) }, KINDS[kind]), {
      detail: shape,
      documentation: meaning,
      sortText: String(index).padStart(3, '0'),
      range: new vscode.Range(start, position),
    }),
  );
}

export async function hover(workbench: Workbench, document: vscode.TextDocument, position: vscode.Position) {
  const role = roleOf(document.uri);
  const word = document.getWordRangeAtPosition(position, /\w+/);
  if (!role || !word) return undefined;
  const term = termAt(
    document.getText(),
    document.offsetAt(word.start),
    document.offsetAt(word.end),
    jsonSchemaOf(role.inputs),
  );
  if (!term || term.kind === 'tag') return undefined;
  const isVariable = term.kind === 'variable';
  const text = new vscode.MarkdownString().appendCodeblock(
    isVariable ? `${term.name}: ${term.shape}` : term.shape,
    'text',
  );
  text.appendText(term.meaning ?? '');
  const inputs = isVariable ? await realInputs(workbench, document.uri) : undefined;
  const value: unknown = inputs && getProperty(inputs, term.path);
  if (value === undefined) return new vscode.Hover(text, word);
  const json = JSON.stringify(value, null, 2);
  const shown = json.length > LONGEST_VALUE ? `${json.slice(0, LONGEST_VALUE)}…` : json;
  return new vscode.Hover(
    [text, new vscode.MarkdownString('In the selected call:').appendCodeblock(shown, 'json')],
    word,
  );
}

/** Errors stop every run. A warning is a fault that shows only with the selected call's inputs, such as a null's field. */
export async function diagnostics(workbench: Workbench, document: vscode.TextDocument) {
  const { Error: error, Warning } = vscode.DiagnosticSeverity;
  const mark = ({ message, start, end }: TemplateFault, severity: vscode.DiagnosticSeverity) => {
    const range = new vscode.Range(document.positionAt(start), document.positionAt(end));
    return Object.assign(new vscode.Diagnostic(range, message, severity), { source: 'ReTAC' });
  };
  const role = roleOf(document.uri);
  if (!role) {
    const names = AGENTS.flatMap((agent) => agent.roles.map(({ name }) => `${agent.name}/${name}.md`));
    return [mark({ message: `No role reads this file (known: ${names.join(', ')})`, start: 0, end: 0 }, Warning)];
  }
  const text = document.getText();
  const faults = faultsIn(text, jsonSchemaOf(role.inputs));
  if (faults.length > 0) return faults.map((fault) => mark(fault, error));
  const inputs = await realInputs(workbench, document.uri);
  try {
    if (inputs) render(text, inputs);
    return [];
  } catch (thrown) {
    const fault = faultOf(thrown);
    return [mark({ ...fault, message: `With the selected call's inputs: ${fault.message}` }, Warning)];
  }
}
