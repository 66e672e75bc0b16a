import { isUtf8 } from 'node:buffer';
import { open } from 'node:fs/promises';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { detect } from 'chardet';
import Papa from 'papaparse';
import * as z from 'zod';
import { inputError } from '../../errors';
import { cannotRead, jsonIn } from '../../storage/files';
import { columnName, type Row } from './row';

const MAX_TEXT_BYTES = 500 * 2 ** 20;
const SEPARATORS = [',', ';', '\t', '|'];
/** How far down a header may stand, under a title and notes. */
const HEADER_WITHIN = 50;

/**
 * The rows of a Parquet, JSON, JSON Lines or CSV file, told apart by content. `known` are the columns that may be
 * wanted, by which a header is found. The cells of a Parquet file's `embedded` column are read only when called.
 */
export async function readRows(file: string, known: readonly string[], embedded?: string): Promise<Row[]> {
  const bytes = await bytesUnlessParquet(file);
  if (!bytes) return (await import('./parquet')).readParquet(file, known, embedded);
  const text = legacyHookDecode(bytes, isUtf8(bytes) ? 'utf-8' : (detect(bytes.subarray(0, 2 ** 20)) ?? 'latin1'));
  if (text.includes('\0')) throw inputError(`${file} is not a table.`, 'Save it as CSV, JSON Lines or Parquet.');
  const plain = text.replace(/\r\n?/g, '\n');
  if (/^\s*\{/.test(plain)) return jsonLinesRows(file, plain);
  if (/^\s*\[\s*[{\]]/.test(plain) || /\.json$/i.test(file)) return jsonRows(file, plain);
  return /\.jsonl$/i.test(file) ? jsonLinesRows(file, plain) : csvRows(file, plain, known);
}

async function bytesUnlessParquet(file: string) {
  let handle;
  try {
    handle = await open(file);
    const { buffer } = await handle.read(Buffer.alloc(4), 0, 4, 0);
    if (buffer.toString('latin1') === 'PAR1') return undefined;
    if ((await handle.stat()).size > MAX_TEXT_BYTES) throw new Error('it is over the limit of 500 MB');
    return await handle.readFile();
  } catch (error) {
    throw cannotRead(file, error);
  } finally {
    await handle?.close();
  }
}

const Cells = z.record(z.string(), z.unknown());

function rowOf(place: string, json: unknown): Row {
  const cells = Cells.safeParse(json);
  if (!cells.success) throw inputError(`${place} is not a JSON object.`, 'Give one whole object for each question.');
  return { place, cells: new Map(Object.entries(cells.data).map(([name, value]) => [columnName(name), value])) };
}

const jsonRows = (file: string, text: string) =>
  [jsonIn(text, file) ?? []].flat().map((item, index) => rowOf(`${file}, row ${index + 1}`, item));

function jsonLinesRows(file: string, text: string) {
  return text.split('\n').flatMap((line, index) => {
    if (!line.trim()) return [];
    let json: unknown;
    try {
      json = JSON.parse(line);
    } catch {
      // Refused by `rowOf`.
    }
    return rowOf(`${file}:${index + 1}`, json);
  });
}

function csvRows(file: string, text: string, known: readonly string[]) {
  // "A" may head a choice, but it is also an answer.
  const telling = known.filter((name) => name.length > 1);
  // Papa's own guess counts separators, which a title or a list in a cell misleads. The header does not.
  const headers = SEPARATORS.flatMap((delimiter) =>
    Papa.parse<string[]>(text, { delimiter, preview: HEADER_WITHIN }).data.map((cells, at) => {
      const names = cells.map(columnName);
      return { delimiter, at, names, fit: telling.filter((name) => names.includes(name)).length };
    }),
  );
  const [header] = headers.sort((a, b) => b.fit - a.fit);
  if (!header) return [];
  const { delimiter, at, names } = header;
  const twice = known.find((name) => names.indexOf(name) !== names.lastIndexOf(name));
  if (twice) throw inputError(`${file} has two columns named "${twice}".`, 'Remove or rename one.');

  const { data, errors } = Papa.parse<string[]>(text, { delimiter });
  const fault = errors.find(({ row = 0 }) => row >= at);
  if (fault) throw inputError(`${file}, row ${(fault.row ?? 0) + 1}: ${fault.message}.`, 'Fix its quotation marks.');
  return data.flatMap((values, index): Row[] => {
    const place = `${file}, row ${index + 1}`;
    const repeatsHeader = names.every((name, column) => name === columnName(values[column] ?? ''));
    if (index <= at || repeatsHeader || !values.some((value) => value.trim())) return [];
    if (values.slice(names.length).some((value) => value.trim())) {
      throw inputError(`${place} has more cells than the header.`, `Quote any text that holds "${delimiter}".`);
    }
    return [{ place, cells: new Map(names.map((name, column) => [name, values[column]?.trim() || null])) }];
  });
}
