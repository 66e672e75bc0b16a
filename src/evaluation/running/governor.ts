import { failure, RetacError } from '../../errors';
import type { Usage } from '../../graph/entries';
import { FREE, type Sent, type Traffic } from '../../models/traffic';
import { Ledger } from './ledger';
import type { Caps } from './request';
import { Throttle } from './throttle';

/** This many calls given up in a row are the endpoint's fault, and not the questions'. */
const FAILURES_IN_A_ROW = 5;
const OF_ONE_REQUEST = [400, 413, 422];

interface Lane {
  throttle: Throttle;
  hasAnswered: boolean;
  failures: number;
  /** How far beyond the estimate this model has counted a request's tokens. */
  excess: number;
  /** The first request, which shows that. */
  first?: Promise<unknown>;
}

/** Paces an evaluation's requests, keeps them under its caps, and stops them when a model is out of reach. */
export class Governor implements Traffic {
  readonly endpoints: Traffic['endpoints'] = new Map();
  /** Once it is set, every request is refused with it. Those in flight end as usual. */
  stop: { by: 'cap' | 'endpoint' | 'disk'; error: RetacError } | undefined;
  private readonly lanes = new Map<string, Lane>();
  private readonly ledger: Ledger;

  constructor(
    folder: string,
    private readonly limits: { concurrency: number; caps: Caps; signal?: AbortSignal | undefined },
  ) {
    this.ledger = new Ledger(folder, limits.caps);
  }

  /** The fewest requests at once that any model is allowed now. */
  get width() {
    return Math.min(this.limits.concurrency, ...[...this.lanes.values()].map(({ throttle }) => throttle.width));
  }

  async meter<T extends Sent>(model: string, worst: Usage, send: () => Promise<T>) {
    const lane = this.lane(model);
    if (lane.first) await lane.first;
    const sending = lane.throttle.pass(() => this.spend(lane, worst, send));
    if (countsTokens(this.limits.caps)) lane.first ??= sending.catch(() => undefined);
    return sending;
  }

  ended(model: string, fault?: Parameters<Traffic['ended']>[1]) {
    const lane = this.lane(model);
    if (!fault) Object.assign(lane, { hasAnswered: true, failures: 0 });
    else if (lane.hasAnswered && OF_ONE_REQUEST.includes(fault.refusal?.status ?? 0)) return;
    else if (++lane.failures >= FAILURES_IN_A_ROW) {
      const error = failure(`Stopped after ${lane.failures} failed calls in a row.`, fault.error.message);
      this.stop ??= { by: 'endpoint', error };
    }
  }

  private async spend<T extends Sent>(lane: Lane, worst: Usage, send: () => Promise<T>) {
    if (this.stop) throw this.stop.error;
    const { excess } = lane;
    const raised = {
      ...worst,
      input: Math.ceil(worst.input * excess),
      dollars: worst.dollars && worst.dollars * excess,
    };
    const settle = await this.ledger.reserve(raised).catch((error: unknown) => {
      throw error instanceof RetacError ? (this.stop ??= { by: 'cap', error }).error : error;
    });
    let usage: Usage | null = FREE;
    try {
      const sent = await send();
      ({ usage } = sent);
      if (usage && usage.input > raised.input) lane.excess = Math.max(lane.excess, (1.25 * usage.input) / worst.input);
      return sent;
    } finally {
      settle(usage);
    }
  }

  private lane(model: string) {
    const { concurrency, signal } = this.limits;
    const lane = this.lanes.get(model) ?? {
      throttle: new Throttle(concurrency, signal),
      hasAnswered: false,
      failures: 0,
      excess: 1,
    };
    this.lanes.set(model, lane);
    return lane;
  }
}

export const countsTokens = ({ tokens, dollars }: Caps) => tokens !== undefined || dollars !== undefined;
