import type { RunHooks } from '../runs/execute';
import type { Host } from '../runs/host';
import { closeHost, openHost } from '../runs/open-host';
import type { HostFlags } from './flags';
import { progressLine } from './progress';

/** Lends a command the current folder, a worker, progress on standard error, and Ctrl+C as a cancel. */
export async function withHost<T>(flags: HostFlags, work: (host: Host, hooks: RunHooks) => Promise<T>) {
  const host = openHost(flags, 'Give --base-url URL');
  const cancel = new AbortController();
  const interrupt = () => cancel.abort();
  const progress = progressLine();
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
  try {
    return await work(host, { signal: cancel.signal, ...progress.hooks });
  } finally {
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
    progress.clear();
    await closeHost(host);
  }
}
