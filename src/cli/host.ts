import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { inputError } from '../errors';
import { ModelDirectory } from '../models/directory';
import { ToolServer } from '../operations/remote/server';
import type { RunHooks } from '../runs/execute';
import type { Host } from '../runs/host';
import { Worker } from '../worker/client';
import type { HostFlags } from './flags';
import { progressLine } from './progress';

// This module is bundled into dist/chunks.
const WORKER = fileURLToPath(new URL('../worker.js', import.meta.url));

/** Lends a command the current folder, a worker, progress on standard error, and Ctrl+C as a cancel. */
export async function withHost<T>(flags: HostFlags, work: (host: Host, hooks: RunHooks) => Promise<T>) {
  if (flags.prompts !== undefined && !existsSync(flags.prompts)) {
    throw inputError(`The prompt folder ${flags.prompts} does not exist.`, '"retac prompts --out FOLDER" makes one.');
  }
  const models = new ModelDirectory({
    baseUrl: flags.baseUrl,
    environment: process.env,
    remedies: { address: 'Give --base-url URL, set OPENAI_BASE_URL, or add a model profile.', key: 'Set % and rerun.' },
  });
  const host = {
    folder: process.cwd(),
    worker: new Worker(WORKER),
    models,
    promptFolder: flags.prompts && resolve(flags.prompts),
    modelFolder: flags.weights && resolve(flags.weights),
    tools: flags.tools
      ? new ToolServer({ address: flags.tools, folder: process.cwd(), timeoutSeconds: flags.toolTimeout })
      : undefined,
  };
  const cancel = new AbortController();
  const interrupt = () => cancel.abort();
  const progress = progressLine();
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
  try {
    return await work(host, { signal: cancel.signal, ...progress.hooks });
  } finally {
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
    progress.clear();
    host.worker.stop();
    models.close();
    await host.tools?.close();
  }
}
