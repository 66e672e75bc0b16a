import { basename, join, parse } from 'node:path';
import * as vscode from 'vscode';
import { exportRun, sendRun, type Exporting } from '../../exchange/export';
import { count } from '../../text';
import { askText, pick } from '../commands/dialogs';
import { notify } from '../commands/notices';
import type { Subject } from '../commands/target';
import { hostFor } from '../host';
import type { Workbench } from '../workbench';

const COLLECTOR = 'retac.collector';

const CHOICES: (vscode.QuickPickItem & { format?: Exporting['format']; endings?: [string, ...string[]] })[] = [
  {
    label: '$(globe) Web page',
    detail: 'One file that shows this view in any browser',
    format: 'html',
    endings: ['html'],
  },
  {
    label: '$(file-zip) Bundle',
    detail: 'The run with its frames, points and labels, to open here on another machine',
    format: 'bundle',
    endings: ['zip'],
  },
  {
    label: '$(json) Trace file',
    detail: 'This branch as OTLP: JSON, or protobuf as .pb',
    format: 'otlp',
    endings: ['json', 'pb'],
  },
  { label: '$(cloud-upload) Trace to a collector', detail: 'This branch as OTLP, to Phoenix or the like' },
];

async function toCollector(workbench: Workbench, { run, branch }: Subject) {
  const { globalState } = workbench.context;
  const collector = await askText({
    title: 'Send to a collector',
    prompt: "The address of its HTTP port. It gets the run's frames, prompts and labels.",
    placeHolder: 'http://localhost:6006',
    value: globalState.get<string>(COLLECTOR),
  });
  if (!collector) return;
  const { spans, warnings } = await workbench.workWithProgress('Sending the run', run.file, (host, hooks) =>
    sendRun(host, run.file, { collector: collector.trim(), branch: branch.id }, hooks),
  );
  await globalState.update(COLLECTOR, collector);
  notify(warnings.length > 0 ? 'warning' : 'info', [`Sent ${count(spans, 'span')}.`, ...warnings].join(' '));
}

export async function exportSubject(workbench: Workbench, subject: Subject) {
  const { run, branch } = subject;
  const choice = await pick(CHOICES, {
    title: 'Export run',
    placeHolder: "Keys and this machine's paths are taken out",
  });
  if (!choice) return;
  const { format, endings } = choice;
  if (!format || !endings) return toCollector(workbench, subject);
  const uri = await vscode.window.showSaveDialog({
    title: 'Export run',
    defaultUri: vscode.Uri.file(join(hostFor(workbench, run.file).folder, `${parse(run.file).name}.${endings[0]}`)),
    filters: { [format]: endings },
  });
  if (!uri) return;
  const exporting = {
    format,
    out: uri.fsPath,
    branch: format === 'otlp' ? branch.id : undefined,
    // The dialog has asked.
    force: true,
    dist: workbench.context.asAbsolutePath('dist'),
  };
  const { file, warnings } = await workbench.workWithProgress('Exporting the run', run.file, (host, hooks) =>
    exportRun(host, run.file, exporting, hooks),
  );
  notify(warnings.length > 0 ? 'warning' : 'info', [`Exported ${basename(file)}.`, ...warnings].join(' '));
}
