import { resolve } from 'node:path';
import * as vscode from 'vscode';
import { inputError } from '../errors';
import { percentNote } from '../progress';
import type { RunHooks } from '../runs/execute';
import type { Host } from '../runs/host';
import type { Prelude } from '../runs/prelude';
import type { Progress } from '../worker/api';
import { WorkerPool } from '../worker/pool';
import type { OpenRun } from './open-run';

export const RUN_EDITOR = 'retac.run';

export function requireTrust() {
  if (!vscode.workspace.isTrusted)
    throw inputError('Runs are read-only in an untrusted workspace.', 'Trust it to run anything.');
}

interface Job {
  file: string;
  cancel: AbortController;
  /** Until its file exists. */
  prelude?: Prelude | undefined;
  /** The pieces of results that its run has reported. */
  partials: { progress: Progress; node: string | undefined }[];
}

/** What the extension's features share: open runs, and the means to run things. */
export class Workbench implements vscode.Disposable {
  /** By file. `holdRun` keeps it. */
  readonly runs = new Map<string, { run: OpenRun; holders: number }>();
  readonly workerScript: string;
  private readonly jobs = new Set<Job>();
  private readonly activated = new vscode.EventEmitter<OpenRun | undefined>();
  private readonly workers: WorkerPool;
  private active: OpenRun | undefined;

  readonly onDidChangeActiveRun = this.activated.event;

  constructor(readonly context: vscode.ExtensionContext) {
    this.workerScript = context.asAbsolutePath('dist/worker.js');
    this.workers = new WorkerPool(this.workerScript);
  }

  /** The run whose editor had the focus last, for as long as that editor is open. */
  get activeRun() {
    return this.active;
  }

  set activeRun(run) {
    if (run === this.active) return;
    this.active = run;
    this.activated.fire(run);
  }

  openEditor(file: string, options?: vscode.TextDocumentShowOptions) {
    return vscode.commands.executeCommand('vscode.openWith', vscode.Uri.file(file), RUN_EDITOR, {
      preview: false,
      ...options,
    });
  }

  private async busyHost(path: string): Promise<Host> {
    requireTrust();
    return { ...(await import('./host')).hostFor(this, path), worker: this.workers.take() };
  }

  /**
   * Has a worker `prepare` while the user answers `dialog`. The next `work` gets that worker, done or not.
   * If the dialog is dismissed, so is the preparation.
   */
  async preparing<T>(path: string, prepare: (host: Host, signal: AbortSignal) => unknown, dialog: () => Promise<T>) {
    const host = await this.busyHost(path);
    const dismissed = new AbortController();
    let answer: T | undefined;
    try {
      prepare(host, dismissed.signal);
      return (answer = await dialog());
    } finally {
      if (answer === undefined) dismissed.abort();
      this.workers.giveBack(host.worker);
    }
  }

  /** Does work that writes a run, and keeps that run's views live. */
  async work<T>(path: string, job: (host: Host, hooks: RunHooks) => Promise<T>, own: RunHooks = {}) {
    const host = await this.busyHost(path);
    const ticket: Job = { file: resolve(path), cancel: new AbortController(), partials: [] };
    const run = () => this.runs.get(ticket.file)?.run;
    this.jobs.add(ticket);
    try {
      return await job(host, {
        ...own,
        signal: AbortSignal.any([ticket.cancel.signal, ...(own.signal ? [own.signal] : [])]),
        onPrelude:
          own.onPrelude &&
          ((file, prelude) => {
            Object.assign(ticket, { file: resolve(file), prelude });
            run()?.touch();
            own.onPrelude?.(file, prelude);
          }),
        onStart: (file, branch, history) => {
          Object.assign(ticket, { file: resolve(file), prelude: undefined, partials: [] });
          run()?.touch();
          if (history.branches.get(branch)?.experiment === undefined) run()?.setFocus({ branch });
          own.onStart?.(file, branch, history);
        },
        onEntry: (entry, history) => {
          run()?.touch();
          own.onEntry?.(entry, history);
        },
        onProgress: (progress, node) => {
          if (progress.partial !== undefined) ticket.partials.push({ progress, node });
          run()?.report(progress, node);
          own.onProgress?.(progress, node);
        },
      });
    } finally {
      this.jobs.delete(ticket);
      this.workers.giveBack(host.worker);
      host.models.close();
      run()?.touch();
    }
  }

  /** `work`, with a progress notification that can cancel it. */
  workWithProgress<T>(
    title: string,
    path: string,
    job: (host: Host, hooks: RunHooks) => Promise<T>,
    own: RunHooks = {},
  ) {
    const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
    return vscode.window.withProgress(options, (notification, token) => {
      const cancel = new AbortController();
      token.onCancellationRequested(() => cancel.abort());
      const say = (message: string) => notification.report({ message: plainNotice(message) });
      return this.work(path, job, {
        ...own,
        signal: cancel.signal,
        onProgress: (progress) => say(progress.message + percentNote(progress)),
        onEntry: (entry) => {
          if (entry.type === 'node' && entry.outcome === 'running') say(entry.summary);
        },
      });
    });
  }

  private jobsOn(file: string) {
    return [...this.jobs].filter((job) => job.file === resolve(file));
  }

  isWorkingOn(file: string) {
    return this.jobsOn(file).length > 0;
  }

  preludeOf(file: string) {
    return this.jobsOn(file)[0]?.prelude;
  }

  /** For a page that loads while its run is under way. */
  partialsOf(file: string) {
    return this.jobsOn(file).flatMap(({ partials }) => partials);
  }

  cancel(file: string) {
    for (const { cancel } of this.jobsOn(file)) cancel.abort();
  }

  dispose() {
    for (const { cancel } of this.jobs) cancel.abort();
    this.workers.stop();
    for (const { run } of this.runs.values()) run.dispose();
    this.activated.dispose();
  }
}

/** Notifications turn `[text](command:…)` into a link, which a model's or a run file's words must not become. */
export const plainNotice = (text: string) => text.replaceAll('](', '] (');
