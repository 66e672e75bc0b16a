// The library: what a script may call. docs/library.md describes it.
import { resolve } from 'node:path';
import { findBranch } from './graph/lookup';
import { Change } from './runs/change';
import { detailOf, type NodeDetail } from './runs/detail';
import type { Finished, RunHooks } from './runs/execute';
import type { Host } from './runs/host';
import { closeHost, openHost, type HostSettings } from './runs/open-host';
import { previewChange, type Preview } from './runs/preview';
import { recompute } from './runs/recompute';
import { startRun, type Asking } from './runs/start';
import { viewOf, type NodeView, type RunView } from './runs/view';
import { isLocked } from './storage/lock';
import { readRun as readHistory } from './storage/run-reader';
import { parseInput } from './validation';

export { RetacError } from './errors';
export type { Asking, Change, HostSettings, NodeDetail, NodeView, Preview };

/** One branch of a run. */
export interface Run extends RunView {
  file: string;
}

export type Hooks = Pick<RunHooks, 'signal' | 'onProgress'>;

/** The named branch, or the newest. It needs no model and no video. */
export const readRun = (file: string, branch?: string): Run => ({
  file: resolve(file),
  ...viewOf(readHistory(file), branch, isLocked(file)),
});

/** A node's requests and replies, and why it ran. */
export function readNode(file: string, node: string, branch?: string): NodeDetail {
  const history = readHistory(file);
  return detailOf(history, findBranch(history, branch), node);
}

const runOf = ({ file, history, branch }: Finished): Run => ({ file: resolve(file), ...viewOf(history, branch) });
const checked = (change: Change) => parseInput(Change.strict(), change, 'The change is wrong', 'See docs/library.md.');

/** Runs agents. It keeps its networks loaded from one question to the next, until it is closed. */
export class Workspace {
  private readonly host: Host;

  constructor(settings: HostSettings = {}) {
    this.host = openHost(settings, 'Give baseUrl');
  }

  /** Answers a question in a new run file. If the work fails on the way, the run's status is FAILED. */
  async ask(asking: Asking, hooks?: Hooks): Promise<Run> {
    return runOf(await startRun(this.host, asking, hooks));
  }

  /** What a change would rerun and keep. It writes nothing and calls nothing. */
  async preview(file: string, change: Change): Promise<Preview> {
    return previewChange(this.host, { file, history: readHistory(file) }, checked(change));
  }

  /** Makes a change on a new branch, and runs what depends on it. With none, an unfinished branch resumes. */
  async change(file: string, change: Change = {}, hooks?: Hooks): Promise<Run> {
    return runOf(await recompute(this.host, file, checked(change), hooks));
  }

  /** Stops the processes that it started, which would otherwise keep the script alive. */
  close(): Promise<void> {
    return closeHost(this.host);
  }
}
