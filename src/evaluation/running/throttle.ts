import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { isPushback, LONGEST_WAIT_MS } from '../../models/endpoint/refusals';
import type { Sent } from '../../models/traffic';

/** How many requests one model has at once: halved when it pushes back, and raised by one for each round of replies. */
export class Throttle {
  private readonly limit;
  private allowed: number;
  private halvings = 0;
  private pausedUntil = 0;

  constructor(
    private readonly most: number,
    private readonly signal?: AbortSignal,
  ) {
    this.allowed = most;
    this.limit = pLimit(most);
  }

  get width() {
    return this.limit.concurrency;
  }

  pass<T extends Sent>(send: () => Promise<T>) {
    return this.limit(async () => {
      while (Date.now() < this.pausedUntil) await sleep(this.pausedUntil - Date.now(), null, { signal: this.signal });
      const { halvings } = this;
      const sent = await send();
      const { refusal } = sent;
      if (!refusal) this.allow(this.allowed + 1 / this.allowed);
      else if (isPushback(refusal)) {
        const { retryAfterMs = 0 } = refusal;
        if (retryAfterMs <= LONGEST_WAIT_MS) this.pausedUntil = Math.max(this.pausedUntil, Date.now() + retryAfterMs);
        // Requests that went out together are turned away together, which is one signal.
        if (halvings === this.halvings) {
          this.halvings++;
          this.allow(this.allowed / 2);
        }
      }
      return sent;
    });
  }

  private allow(wanted: number) {
    this.allowed = Math.min(Math.max(wanted, 1), this.most);
    this.limit.concurrency = Math.floor(this.allowed);
  }
}
