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
  file: string;
  place: string;
  /** Among the file's rows, from 0. */
  index: number;
}

/** How one benchmark's files are laid out. `Keyed` holds the columns that scoring needs, `Asked` the rest. */
export interface Layout<Keyed extends z.ZodObject, Asked extends z.ZodObject> extends Omit<Benchmark, 'read'> {
  /** The files of a downloaded folder: the first set that is all there is read. */
  files: string[][];
  /** Other names that its columns go by. */
  aliases?: Record<string, string>;
  embedded?: string;
  Keyed: Keyed;
  Asked: Asked;
  /** Undefined for a row that is no part of the benchmark. */
  key(row: z.output<Keyed>, source: Source): Key | undefined;
  ask(
    row: z.output<Keyed> & z.output<Asked>,
    source: Source & { mediaFolder: string },
  ): Pick<Question, 'scene' | 'text' | 'media'>;
  /** The answer in another tool's free text. */
  extract(reply: string, key: Key): string | null;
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
      for (const { cells } of rows) if (cells.has(alias) && !cells.has(column)) cells.set(column, cells.get(alias));
    }
    return parseRows(file, rows, schema);
  }

  async function read(data: string, mediaFolder: string | undefined) {
    const { readRows } = await import('./rows');
    const questions = new Map<string, Question>();
    for (const file of filesIn(data, layout)) {
      const rows = parse(file, await readRows(file, columns, layout.embedded), Whole);
      for (const [index, { place, row }] of rows.entries()) {
        const whole = row as z.output<Keyed> & z.output<Asked>;
        const source = { file, place, index, mediaFolder: resolve(mediaFolder ?? dirname(file)) };
        const key = layout.key(whole, source);
        if (key && questions.has(key.id)) throw repeatedId(place, key.id);
        if (key) questions.set(key.id, { ...key, ...layout.ask(whole, source) });
      }
    }
    return [...questions.values()];
  }

  const keys = (file: string, rows: readonly Row[]) =>
    parse(file, rows, layout.Keyed).map(({ place, row }, index) => layout.key(row, { file, place, index }));

  return { name, title, headings, summarize, extract, columns, read, keys };
}

export const repeatedId = (place: string, id: string) =>
  inputError(`${place} repeats the id "${id}".`, 'Give each question an id of its own.');

function filesIn(data: string, { files, title }: { files: string[][]; title: string }) {
  if (!statSync(data, { throwIfNoEntry: false })?.isDirectory()) return [data];
  const found = files.map((names) => names.map((name) => join(data, name))).find((set) => set.every(existsSync));
  if (found) return found;
  const wanted = files[0] ? ` without ${title}'s ${listed(files[0])}` : '';
  throw inputError(`${data} is a folder${wanted}.`, 'Give the file that holds the questions.');
}

/** A path that a downloaded file names. It must not lead out of the media folder, since its pictures are sent away. */
export function within({ mediaFolder, place }: Source & { mediaFolder: string }, ...parts: string[]) {
  const path = resolve(mediaFolder, ...parts);
  const steps = relative(mediaFolder, path);
  if (!steps || steps.split(sep)[0] === '..' || isAbsolute(steps)) {
    throw inputError(`${place} names "${parts.join('/')}", which is not inside the media folder.`, 'Fix that row.');
  }
  return path;
}
