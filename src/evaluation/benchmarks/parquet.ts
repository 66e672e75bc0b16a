import { open, stat } from 'node:fs/promises';
import { parquetMetadataAsync, parquetReadObjects, parquetSchema } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import * as z from 'zod';
import { inputError, messageOf } from '../../errors';
import { columnName, type Row } from './row';

const Bytes = z.instanceof(Uint8Array);
const Image = z.union([Bytes, z.object({ bytes: Bytes }).transform(({ bytes }) => bytes)]);
const Images = z.union([z.array(Image), Image.transform((image) => [image])]);

/** hyparquet's own reader copies each slice twice, and a slice may be a gigabyte of images. */
async function slicesOf(path: string) {
  const { size: byteLength } = await stat(path);
  async function slice(start: number, end = byteLength) {
    const bytes = new Uint8Array(Math.max(0, Math.min(end, byteLength) - start));
    const handle = await open(path);
    await handle.read(bytes, 0, bytes.length, start).finally(() => handle.close());
    return bytes.buffer;
  }
  return { byteLength, slice };
}

/** Reads only the `known` columns. A cell of `embedded` is a function that gives its images. */
export async function readParquet(path: string, known: readonly string[], embedded?: string): Promise<Row[]> {
  const damaged = (error: unknown) => {
    throw inputError(`Cannot read ${path} as Parquet: ${messageOf(error)}.`, 'Download or save it again.');
  };
  const file = await slicesOf(path);
  const metadata = await parquetMetadataAsync(file).catch(damaged);
  const headings = parquetSchema(metadata).children.map(({ element }) => element.name);
  const pictures = headings.find((heading) => columnName(heading) === embedded);
  const columns = headings.filter((heading) => heading !== pictures && known.includes(columnName(heading)));
  const source = { file, metadata, compressors };

  // A row group is the least that can be decoded. Only the latest is held, and questions are asked in the file's order.
  let held: { rowStart: number; rows: Promise<Record<string, unknown>[]> } | undefined;
  async function imagesAt(index: number, column: string) {
    let [rowStart, rowEnd] = [0, 0];
    for (const group of metadata.row_groups) {
      if (rowEnd <= index) [rowStart, rowEnd] = [rowEnd, rowEnd + Number(group.num_rows)];
    }
    if (held?.rowStart !== rowStart) {
      held = { rowStart, rows: parquetReadObjects({ ...source, columns: [column], rowStart, rowEnd, utf8: false }) };
    }
    const images = Images.safeParse((await held.rows.catch(damaged))[index - rowStart]?.[column]);
    if (!images.success) throw inputError(`${path}, row ${index + 1} holds no image.`, 'Download it again.');
    // A copy, since a view would keep its whole page in memory.
    return images.data.map((image) => Uint8Array.from(image));
  }

  const records = await parquetReadObjects({ ...source, columns }).catch(damaged);
  return records.map((record, index) => {
    const cells = new Map<string, unknown>(columns.map((heading) => [columnName(heading), record[heading]]));
    if (pictures) cells.set(columnName(pictures), () => imagesAt(index, pictures));
    return { place: `${path}, row ${index + 1}`, cells };
  });
}
