import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';

const ABANDONED_AFTER_MS = 10 * 60_000;

/** Cancelling kills the process, which leaves its draft behind. */
async function removeAbandonedDrafts(folder: string) {
  for (const name of await readdir(folder)) {
    if (!name.endsWith('.partial')) continue;
    const draft = join(folder, name);
    const stats = await stat(draft).catch(() => undefined);
    if (stats && Date.now() - stats.mtimeMs > ABANDONED_AFTER_MS) await rm(draft, { recursive: true, force: true });
  }
}

/** Makes a file or folder appear whole or not at all. Processes that race make the same bytes, so either may win. */
export async function publish(target: string, write: (draft: string) => Promise<void> | void) {
  await mkdir(dirname(target), { recursive: true });
  await removeAbandonedDrafts(dirname(target));
  const draft = `${target}.${randomUUID()}.partial`;
  try {
    await write(draft);
    await rename(draft, target).catch((error: unknown) => {
      if (!existsSync(target)) throw error;
    });
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}
