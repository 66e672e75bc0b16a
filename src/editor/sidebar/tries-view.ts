import * as vscode from 'vscode';
import type { Spread } from '../../runs/spread';
import { sum } from '../../lists';
import { brief } from '../../text';
import type { Target } from '../commands/target';
import { revealing, rowOf } from './run-items';

type Row = Spread[number] | Target;

/** The spread of the latest "try several times": each outcome with its count, and under it each try. */
export class TriesView implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView('retac.tries', { treeDataProvider: this });
  private spread: Spread = [];
  private tried: Target = { file: '' };

  async show(tried: Target, spread: Spread, remark: string | undefined) {
    [this.tried, this.spread] = [tried, spread];
    Object.assign(this.view, { description: tried.node ?? 'the whole run', message: remark });
    this.changed.fire(undefined);
    await vscode.commands.executeCommand('setContext', 'retac.hasTries', true);
    await vscode.commands.executeCommand('retac.tries.focus');
  }

  getChildren(parent?: Row): Row[] {
    if (!parent) return this.spread;
    return 'branches' in parent ? parent.branches.map((branch) => ({ ...this.tried, branch })) : [];
  }

  getTreeItem(row: Row): vscode.TreeItem {
    if ('file' in row)
      return rowOf(row.branch ?? '', { iconPath: new vscode.ThemeIcon('git-branch'), command: revealing(row) });
    const total = sum(this.spread.map(({ branches }) => branches.length));
    return rowOf(`${row.branches.length} of ${total}: ${brief(row.summary)}`, {
      tooltip: row.summary,
      collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
    });
  }

  dispose() {
    this.view.dispose();
    this.changed.dispose();
  }
}
