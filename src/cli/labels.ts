import { ignoredWarning } from '../annotation/git';
import { labelFolderOf } from '../annotation/labels';
import { exportLabels, type LabelExport } from '../annotation/report/exports';
import { labelReportOf } from '../annotation/report/report';
import { studyOf } from '../annotation/report/study';
import { chartSvg } from '../evaluation/reports/chart';
import { writeWhole } from '../storage/files';
import { printTables, type TableFlags } from './reports';
import { warn } from './terminal';

export interface LabelFlags extends Omit<TableFlags, 'intervals'> {
  variant?: string;
  chart?: string;
  export?: LabelExport;
}

export async function labels(paths: string[], flags: LabelFlags) {
  const host = { folder: process.cwd() };
  const study = studyOf(host, paths, flags.variant);
  const folder = labelFolderOf(host);
  const none = study.runs.length === 0 && `${folder} has no labels${paths.length > 0 ? ' on those runs' : ''}.`;
  for (const warning of [...study.warnings, none, await ignoredWarning(folder)]) if (warning) warn(warning);
  if (flags.export) return void process.stdout.write(exportLabels(study, flags.export));

  const { tables, chart } = labelReportOf(study);
  printTables(tables, { ...flags, intervals: true }, {});
  if (flags.chart !== undefined) writeWhole(flags.chart, chartSvg(chart, tables[0]?.notes));
}
