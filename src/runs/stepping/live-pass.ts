import { EventEmitter, once } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { cancelled } from '../../errors';
import type { Entry } from '../../graph/entries';
import type { Visit } from '../../graph/history';
import type { RunHooks } from '../execute';
import type { Host } from '../host';

export type Job = (host: Host, hooks: RunHooks) => Promise<unknown>;

/** What the debugger needs of the program that it runs in. */
export interface Workplace {
  hostFor(path: string): Host;
  /** Lends `job` a host, and hooks that include these. It may refuse, and may cancel. */
  work(path: string, job: Job, hooks: RunHooks): Promise<unknown>;
}

/** A controller at work, whose every effect waits to be let through. Between them, nothing is in flight. */
export class LivePass {
  private readonly cancel = new AbortController();
  private readonly changes = new EventEmitter();
  private readonly held = new Set<{ nodes: string[]; release(): void; refuse(error: Error): void }>();
  private readonly inFlight = new Set<string>();
  private begun: { file: string; branch: string } | undefined;
  private failure: { error: unknown } | undefined;
  private readonly done: Promise<void>;
  ended = false;

  /** `onCancel`: the workplace cancelled it. `free`: effects do not wait. */
  constructor(
    workplace: Workplace,
    path: string,
    job: Job,
    { onProgress, onCancel, free }: Pick<RunHooks, 'onProgress'> & { onCancel: () => void; free: boolean },
  ) {
    const gated: Job = (host, hooks) => {
      const { signal = this.cancel.signal } = hooks;
      signal.addEventListener('abort', () => {
        for (const call of this.held) call.refuse(cancelled());
        this.held.clear();
        if (!this.cancel.signal.aborted) onCancel();
      });
      const gate: RunHooks['gate'] = ({ nodes }) =>
        new Promise((release, refuse) => {
          if (signal.aborted) throw cancelled();
          this.held.add({ nodes, release, refuse });
          this.changes.emit('change');
        });
      return job(host, free ? hooks : { ...hooks, gate });
    };
    this.done = workplace
      .work(path, gated, {
        signal: this.cancel.signal,
        onProgress,
        onStart: (file, branch) => (this.begun = { file, branch }),
        onEntry: (entry) => this.note(entry),
      })
      .catch((error: unknown) => (this.failure = { error }))
      .then(() => {
        this.ended = true;
        this.changes.emit('change');
      });
  }

  /** Its file and branch, once it has gone as far as it can without a call. Throws if it could not begin. */
  async started() {
    await this.settled();
    if (!this.begun) throw cancelled();
    return this.begun;
  }

  holds(nodes: readonly Visit[]) {
    return this.heldFor(nodes).length > 0;
  }

  /** Lets these nodes' calls through, and waits for the controller to go as far as it then can. */
  async make(nodes: readonly Visit[]) {
    for (const call of this.heldFor(nodes)) {
      const { effect } = nodes.find(({ ref }) => call.nodes.includes(ref)) ?? {};
      if (effect) this.inFlight.add(effect.call);
      this.held.delete(call);
      call.release();
    }
    await this.settled();
  }

  /** Resolves once the run file is unlocked. The branch can be resumed. */
  stop() {
    this.cancel.abort();
    return this.done;
  }

  private heldFor(nodes: readonly Visit[]) {
    return [...this.held].filter((call) => nodes.some(({ ref }) => call.nodes.includes(ref)));
  }

  private note(entry: Entry) {
    const failed = entry.type === 'node' && entry.outcome === 'failed' ? entry.effect?.call : undefined;
    const over = entry.type === 'results' ? entry.call : failed;
    if (over !== undefined && this.inFlight.delete(over)) this.changes.emit('change');
  }

  private async settled() {
    while (!this.ended && (this.inFlight.size > 0 || this.held.size === 0)) await once(this.changes, 'change');
    // A controller does no I/O, so in one turn of the event loop it gets to every call that it can.
    await setImmediate();
    if (this.failure) throw this.failure.error;
  }
}
