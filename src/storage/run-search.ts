import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { cannotRead } from './files';

/** Only a store's own blobs and cache are passed over: a user's folder of such a name may hold runs. */
const NEVER_RUNS = /(^|[\\/])(\.git|node_modules|\.retac[\\/](blobs|cache))$/;

/** The run files at or under a path, the shallowest first. Links to folders are not followed. */
export function* runFilesAt(path: string): Generator<{ file: string }, void, undefined> {
  try {
    if (!statSync(path).isDirectory()) return yield { file: path };
  } catch (error) {
    throw cannotRead(path, error);
  }
  const folders = [path];
  for (const folder of folders) {
    for (const entry of entriesOf(folder)) {
      const file = join(folder, entry.name);
      if (!entry.isDirectory() && entry.name.endsWith('.retac')) yield { file };
      if (entry.isDirectory() && !NEVER_RUNS.test(file)) folders.push(file);
    }
  }
}

function entriesOf(folder: string) {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
