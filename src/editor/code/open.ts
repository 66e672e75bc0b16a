import * as vscode from 'vscode';
import { inputError } from '../../errors';
import { sourceFieldOf } from '../../runs/source';
import { pick } from '../commands/dialogs';
import { withoutIcons } from '../commands/notices';
import type { Subject } from '../commands/target';
import { hostFor } from '../host';
import type { Workbench } from '../workbench';
import { uriOf } from './address';

const EXTENSIONS: Partial<Record<string, string>> = { 'text/javascript': 'js' };

/** Opens the selected node's code beside the run, or else that of a node that the user picks. */
export async function openCode(workbench: Workbench, { run, branch, node }: Subject) {
  const host = hostFor(workbench, run.file);
  const sourcesIn = (refs: Iterable<string>) =>
    [...refs].flatMap((ref) => {
      const visit = branch.visits.get(ref);
      const source = visit && sourceFieldOf(host, run, branch, visit);
      return source ? { ...source, ref, label: withoutIcons(visit.id), description: withoutIcons(visit.summary) } : [];
    });
  const selected = sourcesIn(node === undefined ? [] : [node]);
  const sources = selected.length > 0 ? selected : sourcesIn(branch.visits.keys());
  if (sources.length === 0) throw inputError('This branch holds no code.', 'Open a run in which a model wrote some.');
  const picked = sources.length === 1 ? sources[0] : await pick(sources, { title: 'Open the code of' });
  if (!picked) return;

  await vscode.commands.executeCommand('retac.reveal', { file: run.file, branch: branch.id, node: picked.ref });
  const uri = uriOf(
    { file: run.file, node: picked.ref, field: picked.field },
    EXTENSIONS[picked.contentMediaType] ?? 'txt',
  );
  await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Beside, preview: false });
}
