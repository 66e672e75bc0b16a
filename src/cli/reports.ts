import { join } from 'node:path';
import { inputError } from '../errors';
import { folderOf, readEvaluation } from '../evaluation/read';
import { chartSvg } from '../evaluation/reports/chart';
import { compareEvaluations, type Choice } from '../evaluation/reports/compare';
import { formatTables, type Format } from '../evaluation/reports/formats';
import { reportOf } from '../evaluation/reports/report';
import { scoreFiles } from '../evaluation/reports/score';
import { withoutIntervals, type Table } from '../evaluation/reports/table';
import { writeWhole } from '../storage/files';
import { listed } from '../text';
import { print, printJson } from './terminal';

export interface ScoreFlags {
  json?: boolean;
  predictions: string[];
}

export interface TableFlags {
  json?: boolean;
  format: Format;
  table?: string[];
  intervals: boolean;
  wrongBelow?: number;
}
export type ReportFlags = TableFlags & { charts?: string };
export type CompareFlags = TableFlags & Choice;

export async function score(benchmark: string, { predictions, json }: ScoreFlags) {
  const scored = await scoreFiles(benchmark, predictions);
  if (json) printJson(scored.json);
  else print([scored.text]);
}

/** `more` joins the tables in the JSON. */
export function printTables(all: readonly Table[], flags: TableFlags, more: object) {
  const names = [...new Set(all.map(({ name }) => name))];
  const wanted = flags.table ?? (flags.format === 'csv' ? names.slice(0, 1) : names);
  const unknown = wanted.find((name) => !names.includes(name));
  if (unknown !== undefined) throw inputError(`There is no table "${unknown}" here.`, `There are ${listed(names)}.`);
  const chosen = all.filter(({ name }) => wanted.includes(name));
  const tables = flags.intervals ? chosen : chosen.map(withoutIntervals);
  if (flags.json || flags.format === 'json') printJson({ ...more, tables });
  else print([formatTables(tables, flags.format)]);
}

export function report(folders: string[], flags: ReportFlags) {
  const { tables, charts } = reportOf([...new Set(folders.map(folderOf))].map(readEvaluation), flags.wrongBelow);
  printTables(tables, flags, {});
  if (flags.charts === undefined) return;
  for (const { name, chart, sources } of charts)
    writeWhole(join(flags.charts, `${name}.svg`), chartSvg(chart, sources));
}

export function compare(before: string, after: string, flags: CompareFlags) {
  const comparisons = compareEvaluations(readEvaluation(before), readEvaluation(after), flags);
  if (comparisons.every(({ figures }) => figures.questions === 0)) {
    throw inputError('They have no scored question in common.', 'Evaluate both on the same questions.');
  }
  printTables(
    comparisons.flatMap(({ tables }) => tables),
    flags,
    { comparisons: comparisons.map(({ figures }) => figures) },
  );
}
