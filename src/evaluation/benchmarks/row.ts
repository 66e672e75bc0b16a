import * as z from 'zod';
import { inputError } from '../../errors';
import { listed } from '../../text';
import { parseInput } from '../../validation';
import { withoutLetters } from './choices';

export interface Row {
  /** For messages: the file, and the line or the row. */
  place: string;
  /** By `columnName`. */
  cells: Map<string, unknown>;
}

/** "Question Type" and "question_type" are one column. */
export const columnName = (heading: string) =>
  heading
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, '_');

/** An id or an answer is text, though a file may hold it as a number. */
export const Text = z
  .union([z.string(), z.number(), z.bigint(), z.boolean()], { error: 'it is empty, or is not text' })
  .transform((value) => String(value).trim());

function listIn(cell: unknown): unknown {
  if (Array.isArray(cell)) return cell;
  if (typeof cell !== 'string') return cell === null || cell === undefined ? [] : [cell];
  if (!/^\s*\[/.test(cell)) return cell.split(/[|\n]/).filter((item) => item.trim());
  try {
    return JSON.parse(cell);
  } catch {
    // pandas writes a list in Python's spelling.
    const quoted = [...cell.matchAll(/'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"/g)];
    return quoted.length > 0 ? quoted.map(([, a, b]) => (a ?? b ?? '').replace(/\\(.)/g, '$1')) : cell.split('|');
  }
}

/** A list, or one cell that holds one: in brackets, or divided by bars or line breaks. */
export const TextList = z.preprocess(listIn, z.array(Text));

export const Paths = TextList.pipe(z.array(z.string()).min(1, 'it names no file'));

const LETTERS = ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h'] as const;
const lettered = Object.fromEntries(LETTERS.map((name) => [name, Text.optional()]));

/** Choices come as one list, or in a column each. */
export const ChoiceColumns = z.object({
  choices: TextList,
  ...(lettered as Record<(typeof LETTERS)[number], z.ZodOptional<typeof Text>>),
});

export function choicesIn({ choices, ...columns }: z.output<typeof ChoiceColumns>) {
  const spread = LETTERS.map((name) => columns[name] ?? '');
  return withoutLetters(choices.length > 0 ? choices : spread.slice(0, spread.findLastIndex(Boolean) + 1));
}

/** Images inside the data file. */
export const Embedded = z.custom<() => Promise<Uint8Array[]>>((cell) => typeof cell === 'function', {
  error: 'it holds no image; give the Parquet file',
});

/** Checks the columns once, so that a missing one is named as such, and then each row. */
export function parseRows<Schema extends z.ZodObject>(file: string, rows: readonly Row[], schema: Schema) {
  if (rows.length === 0) throw inputError(`${file} has no rows.`, 'Give a table with a header and a row a question.');
  const present = new Set(rows.flatMap(({ cells }) => [...cells.keys()]));
  const columns = Object.entries<z.ZodType>(schema.shape);
  const missing = columns.filter(([name, cell]) => !present.has(name) && !cell.safeParse(undefined).success);
  if (missing.length > 0) {
    throw inputError(
      `${file} has no column ${listed(missing.map(([name]) => `"${name}"`))}.`,
      'Check that it is the right file for this benchmark, and that its header names its columns.',
    );
  }
  return rows.map(({ place, cells }) => {
    const record = Object.fromEntries(columns.map(([name]) => [name, cells.get(name) ?? undefined]));
    return { place, row: parseInput(schema, record, place, 'Fix that row.') as z.output<Schema> };
  });
}
