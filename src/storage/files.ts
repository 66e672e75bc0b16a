import { createHash, randomUUID } from 'node:crypto';
import {
  createReadStream,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { getSystemErrorMap } from 'node:util';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { codeOf, failure, inputError, messageOf } from '../errors';
import { brief, lineAt } from '../text';

const MAX_TEXT_BYTES = 10 * 2 ** 20;

/** "no such file or directory", without Node's code and call. */
export function systemReason(error: unknown) {
  const known = [...getSystemErrorMap().values()].find(([code]) => code === codeOf(error));
  return known?.[1] ?? messageOf(error);
}

export const cannotRead = (file: string, error: unknown) =>
  inputError(
    `Cannot read ${file}: ${systemReason(error)}.`,
    codeOf(error) === undefined
      ? 'Check that it is the right file, or give a part of it.'
      : 'Check the path and its permissions.',
  );

const CANNOT_WRITE = 'Cannot write';

export const cannotWrite = (file: string, error: unknown) =>
  failure(`${CANNOT_WRITE} ${file}: ${systemReason(error)}.`, 'Check the free space and the permissions there.');

/** By its words, which are all that is left of an error in a run's result or from the worker. */
export const isWriteFailure = (message: string) => message.startsWith(CANNOT_WRITE);

/** Ends the name of what is still being written, or was when its process was killed. */
export const DRAFT = '.partial';
const ABANDONED_AFTER_MS = 10 * 60_000;

export const isAbandonedDraft = (path: string) =>
  path.endsWith(DRAFT) &&
  Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) > ABANDONED_AFTER_MS;

/**
 * Leaves the whole new file, or else what was there. The usual libraries for this take a short write for a whole
 * one, and so put a cut-off file in place when the disk fills.
 */
export function writeWhole(file: string, data: Uint8Array | string, { flush = true } = {}) {
  let draft;
  try {
    const old = statSync(file, { throwIfNoEntry: false });
    // A pipe or a device is written to, not replaced.
    if (old && !old.isFile()) return writeFileSync(file, data);
    const target = old ? realpathSync(file) : file;
    mkdirSync(dirname(target), { recursive: true });
    draft = join(dirname(target), randomUUID() + DRAFT);
    writeFileSync(draft, data, { flush, mode: old?.mode });
    renameSync(draft, target);
  } catch (error) {
    if (draft !== undefined && existsSync(draft)) rmSync(draft);
    throw cannotWrite(file, error);
  }
}

export async function sha256Of(file: string) {
  const hash = createHash('sha256');
  await pipeline(createReadStream(file, { highWaterMark: 1 << 20 }), hash);
  return hash.digest('hex');
}

/** A file that a user wrote, with its byte-order mark obeyed and its line ends made plain. */
export function readText(file: string, limit = MAX_TEXT_BYTES) {
  let bytes;
  try {
    if (statSync(file).size > limit) throw new Error(`it is over the limit of ${limit / 2 ** 20} MB`);
    bytes = readFileSync(file);
  } catch (error) {
    throw cannotRead(file, error);
  }
  const text = legacyHookDecode(bytes, 'utf-8');
  if (/[\0\uFFFD]/.test(text)) throw inputError(`${file} is not Unicode text.`, 'Save it as UTF-8.');
  return text.replace(/\r\n?/g, '\n');
}

/** JSON that a user wrote, with comments and trailing commas allowed. An empty file gives undefined. */
export const readJson = (file: string, limit?: number) => jsonIn(readText(file, limit), file);

export function jsonIn(text: string, file: string): unknown {
  const errors: ParseError[] = [];
  const json: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [fault] = errors;
  if (!fault) return json;
  const { error, offset, length } = fault;
  const what = printParseErrorCode(error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  const where = length > 0 ? ` at ${brief(text.slice(offset, offset + length), 30)}` : '';
  throw inputError(`${file}:${lineAt(text, offset)}: ${what}${where}.`, 'Fix its JSON.');
}
