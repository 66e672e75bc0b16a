import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Overview } from '../../evaluation-protocol';
import type { Evaluation } from '../../evaluation/format';
import { hasFailed } from '../../evaluation/reports/behaviour';
import { chartSvg } from '../../evaluation/reports/chart';
import { FORMATS } from '../../evaluation/reports/formats';
import { Filter } from '../../evaluation/reports/listing';
import { benchmarkOf } from '../../evaluation/reports/methods';
import type { Report } from '../../evaluation/reports/report';
import type { Table } from '../../evaluation/reports/table';
import { pick } from '../commands/dialogs';
import { wrongBelow } from '../commands/settings';
import { saveAs } from '../pages/save-as';

export function overviewOf(
  { folder, manifest, outcomes }: Evaluation,
  report: Report,
  running: Overview['running'],
): Overview {
  const { questions, trials, variants } = manifest;
  return {
    title: benchmarkOf(manifest).title,
    name: basename(folder),
    models: [...new Set(variants.map(({ madeBy }) => madeBy))],
    questions: questions.length,
    trials,
    done: outcomes.length,
    total: questions.length * trials * variants.length,
    retriable: outcomes.filter((one) => hasFailed(one) || one.setback !== undefined).length,
    running,
    trusted: vscode.workspace.isTrusted,
    wrongBelow: wrongBelow(),
    tables: report.tables,
    charts: report.charts.map(({ name, chart }) => ({ name, title: chart.title, svg: chartSvg(chart) })),
    choices: {
      kinds: Filter.shape.kind.options,
      variants: variants.map(({ name }) => name),
      tasks: [...new Set(outcomes.map(({ task }) => task))].sort(),
    },
  };
}

const OFFERED = [
  { label: 'LaTeX', ...FORMATS.latex },
  { label: 'Markdown', ...FORMATS.markdown },
  { label: 'CSV', ...FORMATS.csv },
  { label: 'JSON', ...FORMATS.json },
];

export async function saveTables(folder: string, tables: readonly Table[]) {
  const format = await pick(OFFERED, { title: 'Save as' });
  const name = tables.length === 1 ? tables[0]?.name : undefined;
  if (format)
    await saveAs(folder, { name: `${name ?? 'report'}.${format.extension}`, text: `${format.write(tables)}\n` });
}
