import * as vscode from 'vscode';

export type Tree<Row> = Pick<vscode.TreeDataProvider<Row>, 'getChildren'> & {
  getTreeItem(row: Row): vscode.TreeItem;
  dispose(): void;
};

/** Registers a view whose code loads when it is first shown. The tree calls `refresh` when its rows have changed. */
export function lazyTree<Row, Loaded extends Tree<Row>>(
  id: string,
  load: (refresh: () => void) => Promise<Loaded & Tree<Row>>,
) {
  const changed = new vscode.EventEmitter<undefined>();
  let loading: Promise<Loaded> | undefined;
  const tree = () => (loading ??= load(() => changed.fire(undefined)));
  const registered = vscode.window.registerTreeDataProvider<Row>(id, {
    onDidChangeTreeData: changed.event,
    getChildren: async (parent) => (await tree()).getChildren(parent),
    getTreeItem: async (row) => (await tree()).getTreeItem(row),
  });
  function dispose() {
    void loading?.then((loaded) => loaded.dispose());
    vscode.Disposable.from(registered, changed).dispose();
  }
  return Object.assign(new vscode.Disposable(dispose), { tree });
}
