import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { DRAFT, isAbandonedDraft } from '../../storage/files';

/** Cancelling kills the process, which leaves its draft behind. */
async function removeAbandonedDrafts(folder: string) {
  const drafts = (await readdir(folder)).map((name) => join(folder, name)).filter(isAbandonedDraft);
  for (const draft of drafts) await rm(draft, { recursive: true, force: true });
}

/** Makes a file or folder appear whole or not at all. Processes that race make the same bytes, so either may win. */
export async function publish(target: string, write: (draft: string) => Promise<void> | void) {
  await mkdir(dirname(target), { recursive: true });
  await removeAbandonedDrafts(dirname(target));
  const draft = `${target}.${randomUUID()}${DRAFT}`;
  try {
    await write(draft);
    await rename(draft, target).catch((error: unknown) => {
      if (!existsSync(target)) throw error;
    });
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}
