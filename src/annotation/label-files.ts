// One append-only file for each annotator. No line depends on its position, so git may interleave two clones' lines.
import { appendFileSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { inputError } from '../errors';
import { digestOfBytes } from '../graph/digest';
import { cannotRead, cannotWrite } from '../storage/files';
import { lineOf } from '../storage/run-writer';
import { brief, count } from '../text';
import { prepareFolder } from './git';
import { Label, Withdrawal, type Author } from './label';

const MAX_BYTES = 2 ** 28;
const NEWLINE = 10;
const Line = z.union([Label, Withdrawal]);
export type Line = z.infer<typeof Line>;

/** The digest keeps apart names that differ only in case or script, and makes none a reserved name on Windows. */
function fileName({ annotator, madeBy }: Author) {
  const words =
    annotator
      .normalize('NFKD')
      .toLowerCase()
      .replace(/\p{M}/gu, '')
      .match(/[a-z0-9]+/g) ?? [];
  const stem = [...(madeBy === 'person' ? [] : [madeBy]), ...words].join('-').slice(0, 40) || 'annotator';
  return `${stem}-${digestOfBytes(annotator).slice(0, 6)}.jsonl`;
}

interface Parsed {
  stamp: string;
  lines: Line[];
  /** The numbers of the lines that could not be read. */
  skipped: number[];
  /** A killed writer or a hand left the last line open. */
  open: boolean;
}

function stampOf(file: string) {
  const { size, mtimeMs, ino } = statSync(file);
  if (size > MAX_BYTES) throw new Error('it is over the limit of 256 MB');
  return `${ino} ${size} ${mtimeMs}`;
}

function parse(file: string, stamp: string): Parsed {
  const bytes = readFileSync(file);
  const parsed: Parsed = { stamp, lines: [], skipped: [], open: bytes.length > 0 && bytes.at(-1) !== NEWLINE };
  for (const [index, line] of bytes.toString().split('\n').entries()) {
    try {
      // `trim` also drops a byte-order mark and a carriage return.
      if (line.trim()) parsed.lines.push(Line.parse(JSON.parse(line.trim())));
    } catch {
      parsed.skipped.push(index + 1);
    }
  }
  return parsed;
}

/** The folder's files. Each is parsed again only when another process has changed it. */
export class LabelFiles {
  private readonly known = new Map<string, Parsed>();

  constructor(readonly folder: string) {}

  /** Changes whenever any file in the folder does. */
  stamp() {
    return this.names()
      .map((name) => `${name} ${stampOf(join(this.folder, name))}`)
      .join();
  }

  read() {
    const names = this.names().filter((name) => name.endsWith('.jsonl'));
    const files = names.map((name) => ({ name, ...this.parsed(join(this.folder, name)) }));
    const warnings = files
      .filter(({ skipped }) => skipped.length > 0)
      .map(
        ({ name, skipped }) =>
          `Skipped ${count(skipped.length, 'line')} of ${name} that this release cannot read: ${brief(skipped.join(', '), 40)}.`,
      );
    return { lines: files.flatMap(({ lines }) => lines), warnings };
  }

  append(line: Line) {
    const file = join(this.folder, fileName(line));
    const text = lineOf(line);
    if (text.length > 2 ** 20) throw inputError('That label is over the limit of 1 MB.', 'Shorten its right value.');
    const before = existsSync(file) ? this.parsed(file) : undefined;
    try {
      prepareFolder(this.folder);
      const added = before?.open ? `\n${text}` : text;
      const size = before ? statSync(file).size : 0;
      appendFileSync(file, added, { flush: true });
      // Unless someone else wrote meanwhile, a long file need not be parsed again for one line.
      if (!before || statSync(file).size !== size + Buffer.byteLength(added)) return;
      this.known.set(file, { ...before, stamp: stampOf(file), lines: [...before.lines, line], open: false });
    } catch (error) {
      throw cannotWrite(file, error);
    }
  }

  private names() {
    return existsSync(this.folder) ? readdirSync(this.folder).sort() : [];
  }

  private parsed(file: string) {
    try {
      const stamp = stampOf(file);
      const known = this.known.get(file);
      const parsed = known?.stamp === stamp ? known : parse(file, stamp);
      this.known.set(file, parsed);
      return parsed;
    } catch (error) {
      throw cannotRead(file, error);
    }
  }
}
