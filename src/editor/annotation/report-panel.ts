import { basename } from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod';
import { EXPORTS, exportLabels } from '../../annotation/report/exports';
import { labelReportOf } from '../../annotation/report/report';
import { studyOf } from '../../annotation/report/study';
import { folderOf } from '../../evaluation/read';
import { chartSvg } from '../../evaluation/reports/chart';
import { formatTables, FORMATS } from '../../evaluation/reports/formats';
import { parseInput } from '../../validation';
import { notifyOfError } from '../commands/notices';
import { placeOfRuns } from '../evaluation/folders';
import { hostFor } from '../host';
import { bundleOf } from '../pages/page';
import { saveAs } from '../pages/save-as';
import type { Workbench } from '../workbench';
import { Labelling } from './labelling';
import { placeOf } from './register';
import { reportHtml } from './report-page';

const EXPORT = 'retac.exportLabels';
const TAXONOMY = 'retac.editTaxonomy';

/** An evaluation or, with no `folder`, all the labels of the workspace that has `file`. */
const Scope = z.object({ folder: z.string().optional(), variant: z.string().optional(), file: z.string().optional() });
type Scope = z.infer<typeof Scope>;

const OFFERED = {
  svg: 'Chart as SVG',
  markdown: 'Tables as Markdown',
  latex: 'Tables as LaTeX',
  csv: 'Labels as CSV',
  jsonl: 'Labels as JSON Lines',
  edits: 'Right values as edits',
};
const Export = Scope.extend({ format: z.enum(Object.keys(OFFERED) as (keyof typeof OFFERED)[]) });

const panels = new Map<string, vscode.WebviewPanel>();

const placeIn = (workbench: Workbench, scope: Scope) =>
  scope.folder === undefined ? placeOf(workbench, scope) : placeOfRuns(scope.folder);

const hostOf = (workbench: Workbench, scope: Scope) => hostFor(workbench, placeIn(workbench, scope));

const studyFor = (workbench: Workbench, scope: Scope) =>
  studyOf(hostOf(workbench, scope), scope.folder === undefined ? [] : [scope.folder], scope.variant);

export function showReport(workbench: Workbench, argument: unknown) {
  const given = argument instanceof vscode.Uri ? { folder: folderOf(argument.fsPath) } : (argument ?? {});
  const { folder, variant, file } = parseInput(Scope, given, "The command's argument", 'Give {folder, variant}.');
  const scope = { folder, variant, file: placeIn(workbench, { folder, file }) };
  const host = hostOf(workbench, scope);
  const key = JSON.stringify([host.folder, folder, variant]);
  const known = panels.get(key);
  if (known) return known.reveal();

  const title = `Labels of ${[basename(folder ?? host.folder), variant].filter(Boolean).join(', ')}`;
  const { labels } = Labelling.of(host);
  let [stamp, study] = [labels.stamp(), studyFor(workbench, scope)];
  const dist = bundleOf(workbench.context);
  const options = { enableCommandUris: [EXPORT, TAXONOMY], localResourceRoots: [dist] };
  const panel = vscode.window.createWebviewPanel('retac.labelReport', title, vscode.ViewColumn.Active, options);
  const { webview } = panel;

  function draw() {
    const { tables, chart } = labelReportOf(study);
    const links = [
      ...Object.entries(OFFERED).map(([format, words]) => ({ words, command: EXPORT, argument: { ...scope, format } })),
      { words: 'Edit taxonomy', command: TAXONOMY, argument: scope },
    ];
    const page = { title, tables, chart: chart.series.length > 0 ? chart : undefined, warnings: study.warnings, links };
    const styles = webview.asWebviewUri(vscode.Uri.joinPath(dist, 'webview.css')).toString();
    webview.html = reportHtml(page, styles, webview.cspSource);
  }

  draw();
  panels.set(key, panel);
  panel.onDidDispose(() => panels.delete(key));
  // Only when it is looked at again: reading every labelled run after each label would hold up the queue.
  panel.onDidChangeViewState(() => {
    try {
      if (!panel.active || stamp === (stamp = labels.stamp())) return;
      study = studyFor(workbench, scope);
      draw();
    } catch (error) {
      notifyOfError(error);
    }
  });
}

export function exportReport(workbench: Workbench, argument: unknown) {
  const { format, ...scope } = parseInput(Export, argument, "The command's argument", 'Give {folder, format}.');
  const study = studyFor(workbench, scope);
  const { tables, chart } = labelReportOf(study);
  const file =
    format === 'svg'
      ? { name: 'failures-by-stage.svg', text: chartSvg(chart, tables[0]?.notes) }
      : format === 'markdown' || format === 'latex'
        ? { name: `labels.${FORMATS[format].extension}`, text: `${formatTables(tables, format)}\n` }
        : { name: EXPORTS[format].file, text: exportLabels(study, format) };
  return saveAs(hostOf(workbench, scope).folder, file);
}
