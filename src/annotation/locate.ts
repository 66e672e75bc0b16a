// Labels name their runs by identity, so finding the files means looking into them.
import { readFileSync } from 'node:fs';
import { Header } from '../graph/entries';
import { groupBy } from '../lists';
import type { Label } from './label';
import { runIdentity } from './subject';

export interface RunFile {
  file: string;
  /** Its question's id, if that is known without opening it. */
  question?: string;
}

function identityOf(file: string) {
  try {
    const bytes = readFileSync(file);
    return runIdentity(Header.parse(JSON.parse(bytes.toString('utf8', 0, bytes.indexOf('\n')).trim())));
  } catch {
    return undefined;
  }
}

/** Those of `runs` that have any of the labels, by their identity. An agent's variants share a file, and so one. */
export function locate<Run extends RunFile>(runs: readonly Run[], labels: readonly Label[]) {
  const wanted = new Set(labels.map(({ subject }) => subject.run));
  const questions = new Set(labels.map(({ context }) => context.question));
  const likely = runs.filter(({ question }) => question === undefined || questions.has(question));
  const found = new Map<string, Run[]>();
  for (const [file, same] of groupBy(likely, (run) => run.file)) {
    const identity = identityOf(file);
    if (identity !== undefined && wanted.delete(identity)) found.set(identity, same);
    if (wanted.size === 0) break;
  }
  return found;
}
