import * as vscode from 'vscode';
import { messageOf } from '../../errors';
import { findBranch } from '../../graph/lookup';
import { json } from '../../json';
import { recompute } from '../../runs/recompute';
import { executionOf, sourceIn } from '../../runs/source';
import { notifyOfError, withoutIcons } from '../commands/notices';
import { announce } from '../commands/outcome';
import { lens } from '../lens';
import { holdRun } from '../open-run';
import type { Workbench } from '../workbench';
import { CODE_SCHEME } from './register';
import { addressOf } from './address';
import { lensesOf, problemsOf } from './lenses';

interface Tab {
  /** What VS Code was last given, and when that changed. */
  text: string;
  mtime: number;
  /** An automatic save left this. Running it would make a branch, and pay for calls, at each pause in typing. */
  draft?: string | undefined;
  isSavingItself?: boolean;
  following?: vscode.Disposable | undefined;
}

/** The files behind the tabs. Each shows its node in the branch that its run shows, and saving one is an edit of that. */
export class CodeTabs implements vscode.Disposable {
  private readonly tabs = new Map<string, Tab>();
  private readonly problems = vscode.languages.createDiagnosticCollection(CODE_SCHEME);
  private readonly subscriptions: vscode.Disposable[];

  constructor(
    private readonly workbench: Workbench,
    private readonly changed: vscode.EventEmitter<vscode.FileChangeEvent[]>,
    private readonly lensesChanged: vscode.EventEmitter<void>,
  ) {
    const { workspace } = vscode;
    this.subscriptions = [
      workspace.onDidOpenTextDocument((document) => document.uri.scheme === CODE_SCHEME && this.follow(document)),
      workspace.onDidCloseTextDocument(({ uri }) => {
        this.tabs.get(uri.toString())?.following?.dispose();
        this.problems.delete(uri);
      }),
      workspace.onWillSaveTextDocument(({ document, reason }) => {
        const tab = this.tabs.get(document.uri.toString());
        if (tab) tab.isSavingItself = reason !== vscode.TextDocumentSaveReason.Manual;
      }),
    ];
  }

  stat(uri: vscode.Uri): vscode.FileStat {
    const { text, mtime } = this.current(uri);
    const isEditable = addressOf(uri).field !== undefined && vscode.workspace.isTrusted;
    const permissions = isEditable ? undefined : vscode.FilePermission.Readonly;
    return { type: vscode.FileType.File, ctime: 0, mtime, size: Buffer.byteLength(text), permissions };
  }

  read(uri: vscode.Uri) {
    return this.current(uri).text;
  }

  /** Settles as soon as the edit is in the run file. What depends on it runs on. */
  async save(uri: vscode.Uri, text: string) {
    const tab = this.current(uri);
    const { file, node, field = '', branch, stored } = this.locate(uri);
    const { isSavingItself } = tab;
    tab.isSavingItself = false;
    if (!isSavingItself && text !== stored) {
      const change = { branch: branch.id, edits: [{ node, path: field, value: text }] };
      await new Promise<void>((started, refused) => {
        let hasStarted = false;
        const onStart = () => {
          hasStarted = true;
          started();
        };
        this.workbench
          .work(file, (host, hooks) => recompute(host, file, change, hooks), { onStart })
          .then(announce, (error: unknown) =>
            hasStarted ? notifyOfError(error) : refused(new Error(messageOf(error))),
          );
      });
    }
    tab.draft = isSavingItself && text !== stored ? text : undefined;
    this.lensesChanged.fire();
  }

  lenses(uri: vscode.Uri) {
    const { file, field, branch, visit, execution } = this.locate(uri);
    if (field === undefined) return [];
    if (this.current(uri).draft !== undefined)
      return [lens('$(play) Not run yet: save to run it', 'workbench.action.files.save')];
    const target = { file, branch: branch.id, node: visit?.ref };
    const place = lens(
      withoutIcons(visit ? branch.id : `Not in ${branch.id}`),
      'retac.reveal',
      [target],
      'Show this branch',
    );
    return [place, ...(execution ? lensesOf(file, execution) : [])];
  }

  private locate(uri: vscode.Uri) {
    const address = addressOf(uri);
    const held = holdRun(this.workbench, address.file);
    try {
      const branch = findBranch(held.run.history, held.run.focus.branch);
      const visit = branch.visits.get(address.node);
      const { field } = address;
      const stored =
        visit?.value === undefined ? undefined : field === undefined ? json(visit.value) : sourceIn(visit, field);
      return {
        ...address,
        branch,
        visit,
        stored,
        execution: visit && field !== undefined ? executionOf(branch, visit) : undefined,
      };
    } catch (error) {
      throw vscode.FileSystemError.Unavailable(messageOf(error));
    } finally {
      held.dispose();
    }
  }

  /** A branch that lacks the node, or has not reached it yet, leaves the text as it was. */
  private current(uri: vscode.Uri) {
    const tab = this.tabs.get(uri.toString()) ?? { text: '', mtime: 0 };
    this.tabs.set(uri.toString(), tab);
    const text = tab.draft ?? this.locate(uri).stored ?? tab.text;
    if (text !== tab.text) Object.assign(tab, { text, mtime: Math.max(Date.now(), tab.mtime + 1) });
    return tab;
  }

  private follow(document: vscode.TextDocument) {
    const { uri } = document;
    const held = holdRun(this.workbench, addressOf(uri).file);
    const update = () => {
      try {
        this.problems.set(uri, problemsOf(document, this.locate(uri).execution));
      } catch {
        // The run editor says what is wrong with the file.
        return;
      }
      this.changed.fire([{ type: vscode.FileChangeType.Changed, uri }]);
      this.lensesChanged.fire();
    };
    this.current(uri).following = vscode.Disposable.from(
      held,
      held.run.onDidChange(update),
      held.run.onDidFocus(update),
    );
    update();
  }

  dispose() {
    for (const { following } of this.tabs.values()) following?.dispose();
    vscode.Disposable.from(this.problems, ...this.subscriptions).dispose();
  }
}
