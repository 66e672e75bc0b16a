import { basename } from 'node:path';
import * as vscode from 'vscode';
import { messageOf } from '../../errors';
import { MANIFEST_FILE } from '../../evaluation/format';
import { readManifest } from '../../evaluation/read';
import { brief, count } from '../../text';
import type { Tree } from '../lazy-tree';
import { rowOf } from '../sidebar/run-items';
import { findEvaluations, isManifest, manifestIn } from './folders';

interface Row {
  folder: string;
}

/** From the manifest alone, so that a long list of large evaluations costs little. */
function describe(folder: string) {
  try {
    const { created, benchmark, variants, questions } = readManifest(folder);
    const models = [...new Set(variants.map(({ madeBy }) => madeBy))].join(', ');
    const methods = variants.length > 1 ? count(variants.length, 'method') : variants[0]?.name;
    return { created, facts: [benchmark, models, methods, count(questions.length, 'question')].join(' · ') };
  } catch (error) {
    return { created: '', facts: messageOf(error) };
  }
}

/** The side bar's list. Its rows are what the commands take. */
export class EvaluationsView implements Tree<Row> {
  private following: vscode.Disposable | undefined;
  private shown: string[] = [];

  constructor(private readonly changed: () => void) {}

  async getChildren() {
    this.following ??= this.follow();
    this.shown = await findEvaluations();
    const rows = this.shown.map((folder) => ({ folder, created: describe(folder).created }));
    return rows.sort((a, b) => b.created.localeCompare(a.created)).map(({ folder }) => ({ folder }));
  }

  getTreeItem({ folder }: Row) {
    const { facts } = describe(folder);
    return rowOf(basename(folder), {
      id: folder,
      description: brief(facts),
      tooltip: `${facts}\n${vscode.workspace.asRelativePath(folder)}`,
      iconPath: new vscode.ThemeIcon('graph'),
      command: { command: 'retac.openEvaluation', title: 'Open', arguments: [{ folder }] },
    });
  }

  private follow() {
    const refresh = this.changed;
    const manifests = vscode.workspace.createFileSystemWatcher(`**/${MANIFEST_FILE}`);
    // A folder that is moved or deleted gives one event, for itself.
    const folders = vscode.workspace.createFileSystemWatcher('**', false, true, false);
    return vscode.Disposable.from(
      manifests,
      folders,
      manifests.onDidCreate(refresh),
      manifests.onDidChange(refresh),
      manifests.onDidDelete(refresh),
      folders.onDidCreate(({ fsPath }) => isManifest(manifestIn(fsPath)) && refresh()),
      folders.onDidDelete(({ fsPath }) => this.shown.some((folder) => folder.startsWith(fsPath)) && refresh()),
      vscode.workspace.onDidChangeWorkspaceFolders(refresh),
    );
  }

  dispose() {
    this.following?.dispose();
  }
}
