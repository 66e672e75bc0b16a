import { unwatchFile, watchFile } from 'node:fs';
import { resolve } from 'node:path';
import * as vscode from 'vscode';
import type { History } from '../graph/history';
import type { Prelude } from '../runs/prelude';
import { viewOf } from '../runs/view';
import { isLocked } from '../storage/lock';
import { RunReader } from '../storage/run-reader';
import type { Progress } from '../worker/api';
import type { Workbench } from './workbench';

/** What the user is looking at in a run. Without a branch, views follow the newest. */
export interface Focus {
  branch?: string | undefined;
  /** A node's ref. */
  node?: string | undefined;
  /** Set while a debugger is stopped: the ref of the node that it is at. */
  cursor?: string | undefined;
}

const POLL_MS = 200;

/** One run file, as the run editor, the debugger and the other views share it. It follows the file as it grows. */
export class OpenRun implements vscode.Disposable {
  private readonly reader: RunReader;
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly focused = new vscode.EventEmitter<{ focus: Focus; source: unknown }>();
  private readonly progressed = new vscode.EventEmitter<{ progress: Progress; node: string | undefined }>();
  private readonly poll: NodeJS.Timeout;
  private pending: NodeJS.Timeout | undefined;
  private wasLive = false;
  focus: Focus = {};

  readonly onDidChange = this.changed.event;
  /** `source` is whoever moved the focus, so that it can ignore its own echo. */
  readonly onDidFocus = this.focused.event;
  readonly onDidProgress = this.progressed.event;

  constructor(
    readonly file: string,
    readonly prelude: () => Prelude | undefined,
  ) {
    this.reader = new RunReader(file);
    // Polled: a run may be outside the workspace or on a share, and a killed writer changes no file.
    watchFile(file, { interval: POLL_MS, persistent: false }, this.touch);
    this.poll = setInterval(() => {
      if (this.wasLive && !isLocked(file)) this.touch();
    }, POLL_MS);
  }

  /** Up to date with the file. Throws, with the remedy, if it is damaged or gone. */
  get history(): History {
    return this.prelude()?.history ?? this.reader.read();
  }

  view(branch = this.focus.branch) {
    this.wasLive = isLocked(this.file);
    return viewOf(this.history, branch, this.wasLive || this.prelude() !== undefined);
  }

  /** Says that the file has changed. Bursts become one event. */
  readonly touch = () => {
    this.pending ??= setTimeout(() => {
      this.pending = undefined;
      this.wasLive = isLocked(this.file);
      this.changed.fire();
    }, 15);
  };

  setFocus(change: Focus, source?: unknown) {
    this.focus = { ...this.focus, ...change };
    this.focused.fire({ focus: this.focus, source });
  }

  report(progress: Progress, node?: string) {
    this.progressed.fire({ progress, node });
  }

  dispose() {
    unwatchFile(this.file, this.touch);
    clearInterval(this.poll);
    clearTimeout(this.pending);
    for (const emitter of [this.changed, this.focused, this.progressed]) emitter.dispose();
  }
}

/** The shared OpenRun of a file, until the holder is disposed. */
export function holdRun(workbench: Workbench, path: string) {
  const { runs } = workbench;
  const file = resolve(path);
  const entry = runs.get(file) ?? { run: new OpenRun(file, () => workbench.preludeOf(file)), holders: 0 };
  runs.set(file, entry);
  entry.holders++;
  const dispose = () => {
    if (--entry.holders > 0) return;
    runs.delete(file);
    entry.run.dispose();
  };
  return { run: entry.run, dispose };
}
