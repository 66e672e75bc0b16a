import { existsSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import * as vscode from 'vscode';
import { AGENTS } from '../../agents/registry';
import { BENCHMARKS } from '../../evaluation/benchmarks/registry';
import { ABLATIONS } from '../../evaluation/running/ablations';
import type { Evaluating, Method } from '../../evaluation/running/request';
import { count } from '../../text';
import { roleModelsFor } from '../commands/agent';
import { pick, pickOrType } from '../commands/dialogs';
import { chosenModel, withSettings } from '../commands/settings';
import { hostFor } from '../host';
import { savePrompts } from '../prompts/prompt-file';
import { requireTrust, type Workbench } from '../workbench';
import { agreed } from './caps';
import { unusedFolder } from './folders';
import { runEvaluation } from './running';

const step = <Item extends vscode.QuickPickItem>(title: string, items: Item[]) =>
  pick(items, { title: `Evaluate: ${title}`, matchOnDescription: true });

const browse = async (title: string, options: vscode.OpenDialogOptions) =>
  (await vscode.window.showOpenDialog({ title, openLabel: 'Choose', ...options }))?.[0]?.fsPath;

/** The file itself, or its folder where a benchmark's questions are spread over several. */
async function pickData() {
  const kind = await step('where are the questions?', [
    { label: '$(file) A file…', description: 'Parquet, JSON Lines, JSON or CSV', isFolder: false },
    { label: '$(folder) A folder…', description: 'as it was downloaded', isFolder: true },
  ]);
  return kind && browse('The questions', { canSelectFiles: !kind.isFolder, canSelectFolders: kind.isFolder });
}

const METHODS: (vscode.QuickPickItem & { variants: Method[] })[] = [
  ...AGENTS.map(({ name }) => ({ label: name, variants: [{ name, agent: name }] })),
  ...Object.entries(ABLATIONS).map(([name, variants]) => ({
    label: `${name}'s ablation`,
    description: variants.map((variant) => variant.name).join(', '),
    variants,
  })),
];

export async function startEvaluation(workbench: Workbench) {
  requireTrust();
  const items = BENCHMARKS.map((benchmark) => ({ label: benchmark.name, description: benchmark.title, benchmark }));
  const { benchmark } = (await step('which benchmark?', items)) ?? {};
  const data = benchmark && (await pickData());
  if (!benchmark || !data) return;

  // Read now, so that a wrong file is named before anything more is asked.
  const questions = await benchmark.read(data, undefined);
  const isFound = questions.some(({ media }) => !Array.isArray(media) || media.every((path) => existsSync(path)));
  const near = { canSelectFiles: false, canSelectFolders: true, defaultUri: vscode.Uri.file(dirname(data)) };
  const media = isFound ? undefined : await browse('The folder of videos or images', near);
  const method = isFound || media ? await step('which method?', METHODS) : undefined;
  if (!method) return;

  const size = await pickOrType({
    title: 'Evaluate: how many questions?',
    placeholder: 'Fewer than all are sampled from every task',
    suggestions: [...[20, 200].filter((few) => few < questions.length), questions.length].map((number) => ({
      value: String(number),
      description: number === questions.length ? 'all' : '',
    })),
    faultIn: (text) => (/^[1-9]\d*$/.test(text) ? undefined : 'Type a whole number.'),
  });
  if (size === undefined) return;

  const sample = Math.min(Number(size), questions.length);
  const name = benchmark.name === 'table' ? parse(data).name : benchmark.name;
  const out = unusedFolder(join(hostFor(workbench, data).folder, '.retac', 'evaluations', name));
  const { variants } = method;
  const options = { roleModels: roleModelsFor(variants.map(({ agent }) => agent)) };
  const request = withSettings<Evaluating>({ benchmark: benchmark.name, data, media, out, sample, variants, options });
  const capped = await agreed(request, {
    question: `Ask ${count(sample, 'question')} with ${count(variants.length, 'method')}, using ${chosenModel()}?`,
    detail: 'It takes the options in your settings, and can be stopped and resumed.',
    action: 'Evaluate',
  });
  if (!capped) return;
  await savePrompts();
  await runEvaluation(workbench, capped);
}
