// Labels name their runs by identity, so finding the files means looking into them.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { cannotRead } from '../storage/files';
import { RunReader } from '../storage/run-reader';
import type { Label } from './label';
import { runIdentity } from './subject';

export interface RunFile {
  file: string;
  /** Its question's id, if that is known without opening it. */
  question?: string;
}

const NEVER_RUNS = ['.git', 'node_modules', 'blobs', 'cache'];

/** The run files at or under a path, the shallowest first. Links to folders are not followed. */
export function* runFilesAt(path: string): Generator<RunFile> {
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
      if (entry.isDirectory() && !NEVER_RUNS.includes(entry.name)) folders.push(file);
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

function identityOf(file: string) {
  try {
    return runIdentity(new RunReader(file, { outline: true }).read().header);
  } catch {
    return undefined;
  }
}

/** Those of `runs` that have any of the labels, by their identity. It stops looking once all are found. */
export function locate<Run extends RunFile>(runs: Iterable<Run>, labels: readonly Label[]) {
  const wanted = new Set(labels.map(({ subject }) => subject.run));
  const questions = new Set(labels.map(({ context }) => context.question));
  const found = new Map<string, Run>();
  for (const run of runs) {
    if (run.question !== undefined && !questions.has(run.question)) continue;
    const identity = identityOf(run.file);
    if (identity !== undefined && wanted.delete(identity)) found.set(identity, run);
    if (wanted.size === 0) break;
  }
  return found;
}
