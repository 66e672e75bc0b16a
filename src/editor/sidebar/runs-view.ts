import { stat } from 'node:fs/promises';
import * as vscode from 'vscode';
import type { Target } from '../commands/target';
import { isInEvaluation } from '../evaluation/folders';
import { findRuns, RUNS } from '../find-runs';
import type { Tree } from '../lazy-tree';
import { runTabs } from '../run-tabs';
import { itemOf } from './run-items';
import { RunList } from './run-list';

const TICK_MS = 300;
const NO_RUNS = /\/node_modules\b|\/\.retac\/(blobs|cache)|\.lock$/;

/** Rows are Targets, so that every command takes one from the row's menu as it is. */
export class RunsView implements Tree<Target> {
  private readonly list = new RunList();
  private readonly stale = new Set<string>();
  private readonly following: vscode.Disposable[] = [];
  private listed: Promise<void> | undefined;
  private search: NodeJS.Timeout | undefined;

  constructor(private readonly changed: () => void) {}

  async getChildren(parent?: Target): Promise<Target[]> {
    await (this.listed ??= this.follow());
    if (!parent) return this.list.runs.map(({ file }) => ({ file }));
    const run = this.list.get(parent.file);
    return run && 'branches' in run ? run.branches.map(({ id }) => ({ file: run.file, branch: id })) : [];
  }

  getTreeItem({ file, branch }: Target) {
    return itemOf(this.list.get(file) ?? { file, created: '', fault: 'It is gone.' }, branch);
  }

  async refresh() {
    const found = await findRuns();
    const files = [...found.map(({ fsPath }) => fsPath), ...runTabs(), ...this.list.runs.map(({ file }) => file)];
    await this.update(files);
  }

  private async update(files: readonly string[]) {
    if (await this.list.update(new Set(files.filter((file) => !isInEvaluation(file))))) this.changed();
  }

  private async follow() {
    const watcher = vscode.workspace.createFileSystemWatcher(RUNS);
    // A folder that is moved or deleted gives one event, for itself.
    const folders = vscode.workspace.createFileSystemWatcher('**', false, true, false);
    const touch = ({ fsPath }: vscode.Uri) => this.stale.add(fsPath);
    const timer = setInterval(() => this.tick(), TICK_MS);
    this.following.push(
      watcher,
      folders,
      watcher.onDidCreate(touch),
      watcher.onDidChange(touch),
      folders.onDidDelete(({ fsPath }) => {
        for (const { file } of this.list.runs) if (file.startsWith(fsPath)) this.stale.add(file);
      }),
      folders.onDidCreate((uri) => void this.searchIn(uri)),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.refresh()),
      new vscode.Disposable(() => clearInterval(timer)),
    );
    await this.refresh();
    await vscode.commands.executeCommand('setContext', 'retac.runsListed', true);
  }

  private async searchIn(folder: vscode.Uri) {
    if (NO_RUNS.test(folder.path) || !(await stat(folder.fsPath).catch(() => undefined))?.isDirectory()) return;
    this.search ??= setTimeout(() => {
      this.search = undefined;
      void this.refresh();
    }, 2 * TICK_MS);
  }

  /** No watcher sees a run outside the workspace, or a writer that is killed. */
  private tick() {
    const running = this.list.runs.filter(
      (run) => 'branch' in run && run.branches.some(({ status }) => status === 'RUNNING'),
    );
    const files = [...this.stale, ...runTabs(), ...running.map(({ file }) => file)];
    this.stale.clear();
    void this.update(files);
  }

  dispose() {
    clearTimeout(this.search);
    vscode.Disposable.from(...this.following).dispose();
  }
}
