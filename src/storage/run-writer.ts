import { appendFileSync, closeSync, mkdirSync, openSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { codeOf, inputError, RetacError } from '../errors';
import type { Entry, Header } from '../graph/entries';
import type { History, Journal } from '../graph/history';
import { cannotWrite } from './files';
import { lock } from './lock';
import { RunReader } from './run-reader';

const lineOf = (value: unknown) => `${JSON.stringify(value)}\n`;

export const runExists = (file: string) => inputError(`${file} already exists.`, 'Name a new file, or rerun that one.');

/** Writes the header and first entries in one go, so that a run that exists can be resumed. */
export function createRun(file: string, header: Header, entries: readonly Entry[]) {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, [header, ...entries].map(lineOf).join(''), { flag: 'wx' });
  } catch (error) {
    throw codeOf(error) === 'EEXIST' ? runExists(file) : cannotWrite(file, error);
  }
}

/** The one writer of a run file, from construction to `close`. */
export class RunWriter implements Journal {
  readonly history: History;
  private readonly descriptor: number;
  private readonly release: () => void;
  private broken: RetacError | undefined;
  private readonly listeners = new Set<(entry: Entry) => void>();

  constructor(readonly file: string) {
    const reader = new RunReader(file);
    // Read first, so that a wrong path is told as such and leaves no lock behind.
    reader.read();
    let release;
    try {
      this.release = release = lock(file);
      this.history = reader.read();
      truncateSync(file, reader.offset);
      this.descriptor = openSync(file, 'a');
      if (!reader.endsInNewline) appendFileSync(this.descriptor, '\n');
    } catch (error) {
      release?.();
      throw error instanceof RetacError ? error : cannotWrite(file, error);
    }
  }

  onEntry(listener: (entry: Entry) => void) {
    this.listeners.add(listener);
  }

  append(entry: Entry) {
    // After a failed write the last line may be torn, and anything added behind it would damage the file.
    if (this.broken) throw this.broken;
    try {
      appendFileSync(this.descriptor, lineOf(entry));
    } catch (error) {
      throw (this.broken = cannotWrite(this.file, error));
    }
    this.history.apply(entry);
    for (const listener of this.listeners) listener(entry);
  }

  close() {
    closeSync(this.descriptor);
    this.release();
  }
}
