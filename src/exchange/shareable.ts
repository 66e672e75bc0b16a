// Every export starts here, so that none can hold a key or a path of the user's machine.
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { Entry, Header } from '../graph/entries';
import { History } from '../graph/history';
import { RunReader } from '../storage/run-reader';
import { redactor } from './redact';

/** A run that is fit to leave the machine. */
export interface Shareable {
  history: History;
  /** The lines after the header. */
  entries: Entry[];
}

export function shareable(file: string): Shareable {
  const reader = new RunReader(file);
  const original = reader.read();
  const redact = redactor();
  const media = original.header.media.map((path) => posix.basename(path));
  const history = new History(Header.parse(redact({ ...original.header, media })));
  // Only as far as the reader got: the run may be growing, or end in a torn line.
  const lines = readFileSync(file).toString('utf8', 0, reader.offset).split('\n');
  const [, ...entries] = lines.filter((line) => line.trim()).map((line): unknown => JSON.parse(line.trim()));
  const redacted = entries.map((entry) => Entry.parse(redact(entry)));
  for (const entry of redacted) history.apply(entry);
  return { history, entries: redacted };
}
