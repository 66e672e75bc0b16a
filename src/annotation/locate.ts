// Labels name their runs by identity, so finding the files means looking into them.
import { RunReader } from '../storage/run-reader';
import type { Label } from './label';
import { runIdentity } from './subject';

export interface RunFile {
  file: string;
  /** Its question's id, if that is known without opening it. */
  question?: string;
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
