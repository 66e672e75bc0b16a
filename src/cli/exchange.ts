import { inputError } from '../errors';
import type { Exporting } from '../exchange/export';
import { unique } from '../lists';
import { DIST } from '../runs/open-host';
import { count } from '../text';
import { withHost } from './host';
import { print, printable, printJson, warn } from './terminal';

export interface ImportFlags {
  out: string;
  json?: boolean;
}

export interface ExportFlags extends Partial<ImportFlags>, Pick<Exporting, 'format' | 'branch' | 'force'> {
  collector?: string;
}

export async function exportTo(file: string, { format, out, collector, branch, force, json }: ExportFlags) {
  const { exportRun, sendRun } = await import('../exchange/export');
  const done = await withHost({}, async (host, hooks) => {
    if (out !== undefined) return exportRun(host, file, { format, out, branch, force, dist: DIST }, hooks);
    if (collector !== undefined && format === 'otlp') return sendRun(host, file, { collector, branch }, hooks);
    throw inputError('There is nowhere to export to.', 'Give --out FILE, or for OTLP, --collector URL.');
  });
  done.warnings.forEach(warn);
  if (json) printJson(done);
  else
    print([printable('file' in done ? done.file : `Sent ${count(done.spans, 'span')} as trace ${done.trace ?? ''}.`)]);
}

export async function importFrom(file: string, { out, json }: ImportFlags) {
  const { importFile } = await import('../exchange/import');
  const runs = await withHost({}, (host, hooks) => importFile(host, file, out, hooks));
  unique(runs.flatMap(({ notes }) => notes)).forEach(warn);
  if (json) printJson({ runs });
  else print(runs.map((run) => printable(run.file)));
}
