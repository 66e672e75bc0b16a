import { cancelled } from '../errors';
import type { Catalogue } from '../operations/remote/catalogue';
import type { Host } from './host';

/** What the host's tool server offers now. If it is down, a run keeps what it `recorded`, and its steps say so. */
export async function todaysTools({ tools: server }: Host, recorded?: Catalogue, signal?: AbortSignal) {
  if (!server) return recorded;
  try {
    return await server.catalogue(signal);
  } catch (error) {
    if (signal?.aborted) throw cancelled();
    if (recorded && recorded.unreachable === undefined) return recorded;
    return { name: 'unknown', version: '', tools: [], unreachable: server.describe(error) };
  }
}

/** A tool server that was started for some work does not outlive it. */
export const closingTools = <T>({ tools }: Host, work: Promise<T>) => work.finally(() => tools?.close());
