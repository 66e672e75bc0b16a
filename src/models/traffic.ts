import type { RetacError } from '../errors';
import type { Usage } from '../graph/entries';
import type { Endpoint } from './endpoint/endpoint';
import type { Refusal } from './endpoint/refusals';

/** How one request ended. */
export interface Sent {
  usage: Usage | null;
  refusal?: Refusal;
}

/** What runs that go on at once share of their models. */
export interface Traffic {
  /** By model, so that a request field that was refused is tried once, and not once a run. */
  endpoints: Map<string, Promise<Endpoint>>;
  /** Decides when, and whether, a request goes out. `worst` is the most that it can cost. */
  meter<T extends Sent>(model: string, worst: Usage, send: () => Promise<T>): Promise<T>;
  /** A call got its reply, or was given up after its retries. */
  ended(model: string, fault?: { error: RetacError; refusal?: Refusal | undefined }): void;
}

export const FREE: Usage = { input: 0, cached: 0, output: 0, dollars: null };
