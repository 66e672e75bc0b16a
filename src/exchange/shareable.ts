// Every export starts here, so that none can hold a key or a path of the user's machine.
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import type { Label } from '../annotation/label';
import { runIdentity } from '../annotation/subject';
import { digestOf } from '../graph/digest';
import { Entry, Header } from '../graph/entries';
import { History } from '../graph/history';
import { groupBy } from '../lists';
import { RunReader } from '../storage/run-reader';
import { redactor } from './redact';

/** A run that is fit to leave the machine. */
export interface Shareable {
  history: History;
  /** The lines after the header. */
  entries: Entry[];
  /** Those that are on this run. */
  labels: Label[];
}

export function shareable(file: string, labels: readonly Label[] = []): Shareable {
  const reader = new RunReader(file);
  const original = reader.read();
  const redact = redactor();
  const media = original.header.media.map((path) => posix.basename(path));
  const history = new History(Header.parse(redact({ ...original.header, media })));
  // Only as far as the reader got: the run may be growing, or end in a torn line.
  const [, ...lines] = readFileSync(file)
    .toString('utf8', 0, reader.offset)
    .split('\n')
    .filter((line) => line.trim());
  const entries = lines.map((line) => Entry.parse(redact(JSON.parse(line.trim()))));
  for (const entry of entries) history.apply(entry);

  // A label goes by content, so it has to follow a value or a question that was redacted.
  const [before, run] = [runIdentity(original.header), runIdentity(history.header)];
  const visits = groupBy(
    [...original.branches.values()].flatMap((branch) => [...branch.visits.values()]),
    ({ key }) => key,
  );
  function follow({ subject: { node, ...subject }, ...label }: Label): Label {
    const visit = node && visits.get(node.key)?.find(({ value }) => digestOf(value) === node.value);
    const followed = visit ? { ...node, value: digestOf(redact(visit.value)) } : node;
    return redact({ ...label, subject: { ...subject, run, node: followed } });
  }
  return { history, entries, labels: labels.filter(({ subject }) => subject.run === before).map(follow) };
}
