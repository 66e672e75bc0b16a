import {
  appendFileSync,
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { inputError, RetacError } from '../errors';
import type { Entry, Header } from '../graph/entries';
import { History, type Journal } from '../graph/history';
import { cannotWrite } from './files';
import { lock } from './lock';
import { RunReader } from './run-reader';

export const lineOf = (value: unknown) => `${JSON.stringify(value)}\n`;

export const runExists = (file: string) => inputError(`${file} already exists.`, 'Name a new file, or rerun that one.');

/** One that could not be written whole is removed, so that the same command can be given again. */
function createFile(file: string, content: Uint8Array | string) {
  try {
    mkdirSync(dirname(file), { recursive: true });
    closeSync(openSync(file, 'wx'));
  } catch (error) {
    throw existsSync(file) ? runExists(file) : cannotWrite(file, error);
  }
  try {
    writeFileSync(file, content);
  } catch (error) {
    rmSync(file);
    throw cannotWrite(file, error);
  }
}

/** Writes the header and first entries in one go, so that a run that exists can be resumed. */
export function createRun(file: string, header: Header, entries: readonly Entry[]) {
  createFile(file, [header, ...entries].map(lineOf).join(''));
}

/** A new run with the entries of another. */
export function copyRun(source: string, file: string, header: Header) {
  const bytes = readFileSync(source);
  createFile(file, Buffer.concat([Buffer.from(lineOf(header)), bytes.subarray(bytes.indexOf('\n') + 1)]));
}

/** The one writer of a run file, from construction to `close`. */
export class RunWriter implements Journal {
  readonly history: History;
  private readonly descriptor: number;
  private readonly release: () => void;
  private broken: RetacError | undefined;
  private readonly listeners = new Set<(entry: Entry) => void>();

  /** Given a header, it begins the file if that is missing, or was cut short before its header was whole. */
  constructor(
    readonly file: string,
    header?: Header,
  ) {
    const reader = new RunReader(file);
    // Read first, so that a wrong path is told as such and leaves no lock behind.
    if (!header) reader.read();
    let descriptor, release;
    try {
      this.descriptor = descriptor = openSync(file, 'a');
      this.release = release = lock(file, (lost) => (this.broken = lost));
      const { size } = fstatSync(descriptor);
      const isNew = header && (size === 0 || !readFileSync(file).includes('\n'));
      this.history = isNew ? new History(header) : reader.read();
      const end = isNew ? 0 : reader.offset;
      if (end < size) truncateSync(file, end);
      if (isNew) appendFileSync(descriptor, lineOf(header));
      else if (!reader.endsInNewline) appendFileSync(descriptor, '\n');
    } catch (error) {
      if (descriptor !== undefined) closeSync(descriptor);
      release?.();
      throw error instanceof RetacError ? error : cannotWrite(file, error);
    }
  }

  onEntry(listener: (entry: Entry) => void) {
    this.listeners.add(listener);
  }

  append(...entries: Entry[]) {
    // After a failed write the last line may be torn, and anything added behind it would damage the file.
    if (this.broken) throw this.broken;
    try {
      appendFileSync(this.descriptor, entries.map(lineOf).join(''));
    } catch (error) {
      throw (this.broken = cannotWrite(this.file, error));
    }
    for (const entry of entries) {
      this.history.apply(entry);
      for (const listener of this.listeners) listener(entry);
    }
  }

  close() {
    closeSync(this.descriptor);
    this.release();
  }
}
