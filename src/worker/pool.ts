import { Worker } from './client';

const IDLE_MS = 120_000;

/**
 * A worker for each job, since a cancel kills it. The last one to finish stays for a while with its models loaded,
 * so that the next search starts at once, and then gives its memory back.
 */
export class WorkerPool {
  private readonly busy = new Set<Worker>();
  private idle: { worker: Worker; timer: NodeJS.Timeout } | undefined;

  constructor(private readonly script: string) {}

  take() {
    const worker = this.takeIdle() ?? new Worker(this.script);
    this.busy.add(worker);
    return worker;
  }

  giveBack(worker: Worker) {
    this.busy.delete(worker);
    this.takeIdle()?.stop();
    this.idle = { worker, timer: setTimeout(() => this.takeIdle()?.stop(), IDLE_MS).unref() };
  }

  stop() {
    for (const worker of [...this.busy, this.takeIdle()]) worker?.stop();
  }

  private takeIdle() {
    const { idle } = this;
    this.idle = undefined;
    clearTimeout(idle?.timer);
    return idle?.worker;
  }
}
