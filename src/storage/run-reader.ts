import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import * as z from 'zod';
import { inputError, messageOf } from '../errors';
import { Entry, FORMAT_VERSION, Header } from '../graph/entries';
import { History } from '../graph/history';
import { describeIssues } from '../validation';
import { cannotRead } from './files';

const MAX_BYTES = 2 ** 30;
const NEWLINE = 10;
const DETAIL = /^\{"type":"(text|node|keep|request|try|results)"/;
const Stamp = z.object({ format: z.literal('retac-run'), version: z.int() });

/** Folds a run file, and follows it as it grows. It takes no lock, and leaves a torn last line unread. */
export class RunReader {
  private folded: History | undefined;
  /** The end of the last whole entry. */
  offset = 0;
  private line = 0;
  /** The last bytes that were read: if they are still in place, the file has only grown. */
  private tail: Buffer = Buffer.alloc(0);

  /** With `outline` it folds only branches and their results, which is all that a list of runs has to keep. */
  constructor(
    readonly file: string,
    private readonly options: { outline?: boolean } = {},
  ) {}

  /** The run as it is on disk now. The same History is brought up to date, unless the file was replaced. */
  read(): History {
    let bytes = this.bytesFrom(this.offset - this.tail.length);
    if (!bytes.subarray(0, this.tail.length).equals(this.tail)) {
      this.reset();
      bytes = this.bytesFrom(0);
    }
    try {
      this.fold(bytes);
    } catch (error) {
      this.reset();
      throw error;
    }
    if (!this.folded) throw this.notARun();
    return this.folded;
  }

  get endsInNewline() {
    return this.tail.at(-1) === NEWLINE;
  }

  private fold(bytes: Buffer) {
    let start = this.tail.length;
    while (start < bytes.length) {
      const newline = bytes.indexOf(NEWLINE, start);
      const end = newline < 0 ? bytes.length : newline + 1;
      // `trim` also drops a byte-order mark and a carriage return.
      const text = newline >= 0 && this.skips(bytes, start) ? '' : bytes.toString('utf8', start, end).trim();
      const json = parseJson(text);
      if (newline < 0 && json === undefined) break;
      if (text) this.take(json);
      if (newline >= 0) this.line++;
      this.offset += end - start;
      start = end;
    }
    this.tail = Buffer.from(bytes.subarray(Math.max(0, start - 256), start));
  }

  private skips(bytes: Buffer, start: number) {
    return this.options.outline === true && DETAIL.test(bytes.toString('latin1', start, start + 20));
  }

  private take(json: unknown) {
    if (!this.folded) {
      const stamp = Stamp.safeParse(json);
      if (!stamp.success) throw this.notARun();
      if (stamp.data.version > FORMAT_VERSION) {
        throw inputError(`${this.file} has format version ${stamp.data.version}.`, 'Update ReTAC Debugger to open it.');
      }
    }
    try {
      if (json === undefined) throw new Error('it is not JSON');
      if (this.folded) this.folded.apply(Entry.parse(json));
      else this.folded = new History(Header.parse(json));
    } catch (error) {
      const reason = error instanceof z.ZodError ? describeIssues(error, 1) : messageOf(error);
      throw inputError(
        `${this.file} is damaged at line ${this.line + 1}: ${reason}.`,
        this.folded
          ? 'Restore it, or delete the lines from there on in a copy and rerun that.'
          : 'Restore it from a copy.',
      );
    }
  }

  private reset() {
    this.folded = undefined;
    this.offset = this.line = 0;
    this.tail = Buffer.alloc(0);
  }

  private notARun() {
    return inputError(`${this.file} is not a run.`, 'Give a .retac file that "retac run" or the editor wrote.');
  }

  private bytesFrom(position: number) {
    let descriptor;
    try {
      descriptor = openSync(this.file, 'r');
      const { size } = fstatSync(descriptor);
      if (size > MAX_BYTES) throw new Error('it is over the limit of 1 GB');
      const bytes = Buffer.allocUnsafe(Math.max(0, size - position));
      return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, position));
    } catch (error) {
      throw cannotRead(this.file, error);
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export const readRun = (file: string) => new RunReader(file).read();
