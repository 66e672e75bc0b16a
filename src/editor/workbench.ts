import { dirname, resolve } from 'node:path';
import * as vscode from 'vscode';
import { inputError } from '../errors';
import { ModelDirectory } from '../models/directory';
import { ToolServer } from '../operations/remote/server';
import { percentNote } from '../progress';
import type { RunHooks } from '../runs/execute';
import type { Host } from '../runs/host';
import type { Progress } from '../worker/api';
import { Worker } from '../worker/client';
import { WorkerPool } from '../worker/pool';
import { namedModels } from './commands/settings';
import { OpenRun } from './open-run';

const WORKER = 'dist/worker.js';

export const RUN_EDITOR = 'retac.run';

export const secretFor = (baseUrl: string) => `key:${baseUrl.replace(/\/+$/, '')}`;

export function requireTrust() {
  if (!vscode.workspace.isTrusted)
    throw inputError('Runs are read-only in an untrusted workspace.', 'Trust it to run anything.');
}

interface Job {
  file: string;
  cancel: AbortController;
  /** The pieces of results that its run has reported. */
  partials: { progress: Progress; node: string | undefined }[];
}

/** What the extension's features share: open runs, and the means to run things. */
export class Workbench implements vscode.Disposable {
  private readonly runs = new Map<string, { run: OpenRun; holders: number }>();
  private readonly jobs = new Set<Job>();
  private readonly activated = new vscode.EventEmitter<OpenRun | undefined>();
  private readonly workers: WorkerPool;
  private active: OpenRun | undefined;

  readonly onDidChangeActiveRun = this.activated.event;

  constructor(readonly context: vscode.ExtensionContext) {
    this.workers = new WorkerPool(context.asAbsolutePath(WORKER));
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

  /** The shared OpenRun of a file, until the holder is disposed. */
  hold(path: string) {
    const file = resolve(path);
    const entry = this.runs.get(file) ?? { run: new OpenRun(file), holders: 0 };
    this.runs.set(file, entry);
    entry.holders++;
    const dispose = () => {
      if (--entry.holders > 0) return;
      this.runs.delete(file);
      entry.run.dispose();
    };
    return { run: entry.run, dispose };
  }

  openEditor(file: string, options?: vscode.TextDocumentShowOptions) {
    return vscode.commands.executeCommand('vscode.openWith', vscode.Uri.file(file), RUN_EDITOR, {
      preview: false,
      ...options,
    });
  }

  /** The host for a run or a video at `path`. Its worker starts on first use; stop it if it may have. */
  hostFor(path: string): Host {
    const uri = vscode.Uri.file(path);
    const { context } = this;
    const workspace = vscode.workspace.getWorkspaceFolder(uri) ?? vscode.workspace.workspaceFolders?.[0];
    const models = new ModelDirectory({
      environment: process.env,
      storedKey: (baseUrl) => context.secrets.get(secretFor(baseUrl)),
      chosen: namedModels(context),
      remedies: {
        address: 'Use "ReTAC: Choose Model" for a new run, or "Rerun with Model" for a saved one.',
        key: 'Run "ReTAC: Choose Model" to enter another.',
      },
    });
    // With no folder open, a run in `.retac/runs` belongs to the folder that holds that `.retac`.
    const folder = workspace?.uri.fsPath ?? dirname(path).replace(/[\\/]\.retac([\\/].*)?$/, '');
    const settings = vscode.workspace.getConfiguration('retac', uri);
    const address = vscode.workspace.isTrusted ? settings.get<string>('tools') : undefined;
    return {
      folder,
      worker: new Worker(context.asAbsolutePath(WORKER)),
      models,
      modelFolder: settings.get<string>('weights') || undefined,
      tools: address
        ? new ToolServer({ address, folder, timeoutSeconds: settings.get<number>('toolTimeout') })
        : undefined,
    };
  }

  /**
   * Has a worker `prepare` while the user answers `dialog`. The next `work` gets that worker, done or not.
   * If the dialog is dismissed, so is the preparation.
   */
  async preparing<T>(path: string, prepare: (host: Host, signal: AbortSignal) => unknown, dialog: () => Promise<T>) {
    requireTrust();
    const host = { ...this.hostFor(path), worker: this.workers.take() };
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
    requireTrust();
    const host = { ...this.hostFor(path), worker: this.workers.take() };
    const ticket: Job = { file: resolve(path), cancel: new AbortController(), partials: [] };
    const run = () => this.runs.get(ticket.file)?.run;
    this.jobs.add(ticket);
    try {
      return await job(host, {
        ...own,
        signal: AbortSignal.any([ticket.cancel.signal, ...(own.signal ? [own.signal] : [])]),
        onStart: (file, branch, history) => {
          ticket.file = resolve(file);
          ticket.partials = [];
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

  isWorkingOn(file: string) {
    return [...this.jobs].some((job) => job.file === resolve(file));
  }

  /** For a page that loads while its run is under way. */
  partialsOf(file: string) {
    return [...this.jobs].flatMap((job) => (job.file === resolve(file) ? job.partials : []));
  }

  cancel(file: string) {
    for (const job of this.jobs) if (job.file === resolve(file)) job.cancel.abort();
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
