import { existsSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type * as z from 'zod';
import { inputError } from '../../errors';
import { listed } from '../../text';
import type { Benchmark, Question } from '../benchmark';
import { parseRows, type Row } from './row';

/** What scoring needs of a question. */
export type Key = Pick<Question, 'id' | 'task' | 'subset' | 'truth' | 'metric' | 'choices'>;

export interface Source {
  place: string;
  mediaFolder: string;
}

/** How one benchmark's files are laid out. `Keyed` holds the columns that scoring needs, `Asked` the rest. */
export interface Layout<Keyed extends z.ZodObject, Asked extends z.ZodObject> extends Omit<Benchmark, 'read'> {
  /** The files of a downloaded folder: the first set that is all there is read. */
  files: string[][];
  /** Other names that its columns go by. */
  aliases?: Record<string, string>;
  /** The column that holds images. */
  embedded?: string;
  /** Its makers promise no unique id, so a repeat is numbered rather than refused. */
  idsRepeat?: boolean;
  Keyed: Keyed;
  Asked: Asked;
  /** Undefined for a row that is no part of the benchmark. */
  key(row: z.output<Keyed>, where: { place: string; index: number }): Key | undefined;
  ask(
    row: z.output<Keyed> & z.output<Asked>,
    source: Source,
  ): Pick<Question, 'scene' | 'text' | 'media'> & Partial<Pick<Question, 'choices'>>;
  /** The answer in another tool's free text. */
  extract: (reply: string, key: Key) => string | null;
}

/** A benchmark that can also score other tools' rows. */
export interface KnownBenchmark extends Benchmark, Pick<Layout<z.ZodObject, z.ZodObject>, 'extract'> {
  columns: string[];
  /** One for each row. */
  keys(file: string, rows: readonly Row[]): (Key | undefined)[];
}

export function defineBenchmark<Keyed extends z.ZodObject, Asked extends z.ZodObject>(
  layout: Layout<Keyed, Asked>,
): KnownBenchmark {
  const { name, title, headings, summarize, extract, aliases = {} } = layout;
  const Whole = layout.Keyed.extend(layout.Asked.shape);
  const columns = [...Object.keys(Whole.shape), ...Object.keys(aliases)];

  function parse<Schema extends z.ZodObject>(file: string, rows: readonly Row[], schema: Schema) {
    for (const [alias, column] of Object.entries(aliases)) {
      for (const { cells } of rows) if (cells.has(alias)) cells.set(column, cells.get(column) ?? cells.get(alias));
    }
    return parseRows(file, rows, schema);
  }

  function keysOf(rows: readonly { place: string; row: z.output<Keyed> }[]) {
    const spellings = new Map<string, string>();
    const seen = new Map<string, number>();
    return rows.map(({ place, row }, index) => {
      const key = layout.key(row, { place, index });
      if (!key) return undefined;
      // "Count" and "count" are one task.
      const task = spellings.get(key.task.toLowerCase()) ?? key.task;
      const times = (seen.get(key.id) ?? 0) + 1;
      spellings.set(task.toLowerCase(), task);
      seen.set(key.id, times);
      return { ...key, task, id: layout.idsRepeat && times > 1 ? `${key.id}#${times}` : key.id };
    });
  }

  async function read(data: string, media: string | undefined) {
    const { readRows } = await import('./rows');
    const isFolder = statSync(data, { throwIfNoEntry: false })?.isDirectory();
    const mediaFolder = resolve(media ?? (isFolder ? data : dirname(data)));
    const questions = new Map<string, Question>();
    for (const file of isFolder ? filesIn(data, layout) : [data]) {
      const parsed = parse(file, await readRows(file, columns, layout.embedded), Whole);
      const rows = parsed as { place: string; row: z.output<Keyed> & z.output<Asked> }[];
      const keys = keysOf(rows);
      for (const [index, { place, row }] of rows.entries()) {
        const key = keys[index];
        if (key && questions.has(key.id)) throw repeatedId(place, key.id);
        if (key) questions.set(key.id, { ...key, ...layout.ask(row, { place, mediaFolder }) });
      }
    }
    return [...questions.values()];
  }

  const keys = (file: string, rows: readonly Row[]) => keysOf(parse(file, rows, layout.Keyed));

  return { name, title, headings, summarize, extract, columns, read, keys };
}

export const repeatedId = (place: string, id: string) =>
  inputError(`${place} repeats the id "${id}".`, 'Give each question an id of its own.');

function filesIn(data: string, { files, title }: { files: string[][]; title: string }) {
  const found = files.map((names) => names.map((name) => join(data, name))).find((set) => set.every(existsSync));
  if (found) return found;
  const wanted = files[0] ? ` without ${title}'s ${listed(files[0])}` : '';
  throw inputError(`${data} is a folder${wanted}.`, 'Give the file that holds the questions.');
}

/** A path that a downloaded file names. It must not lead out of the media folder, since its pictures are sent away. */
export function within({ mediaFolder, place }: Source, ...parts: string[]) {
  const path = resolve(mediaFolder, ...parts);
  const steps = relative(mediaFolder, path);
  if (!steps || steps.split(sep)[0] === '..' || isAbsolute(steps)) {
    throw inputError(`${place} names "${parts.join('/')}", which is not inside the media folder.`, 'Fix that row.');
  }
  return path;
}
