// A bundle: a zip of a run, its labels and its blobs.
import { buffer } from 'node:stream/consumers';
import { zipSync, type Zippable } from 'fflate';
import { fromBufferPromise } from 'yauzl';
import * as z from 'zod';
import { Label } from '../annotation/label';
import { inputError, messageOf, RetacError } from '../errors';
import { Digest } from '../frame';
import { CLOUD_EXTENSION } from '../geometry/cloud';
import { digestOfBytes } from '../graph/digest';
import { sum } from '../lists';
import { brief } from '../text';
import { describeIssues } from '../validation';

const VERSION = 1;
const MAX_BYTES = 2 ** 30;
const MAX_FILES = 20_000;
const MAX_LABELS = 10_000;

const MANIFEST = 'retac-bundle.json';
const RUN = 'run.retac';
const LABELS = 'labels.json';
const BLOB = new RegExp(`^blobs/([0-9a-f]{64})\\.(jpg|${CLOUD_EXTENSION})$`);

/** Each file's digest. A frame that was rebuilt from the video has another than the one in its name. */
const Manifest = z.object({ version: z.int(), files: z.record(z.string(), Digest).default({}) });

export interface Blob {
  digest: string;
  extension: string;
  bytes: Uint8Array;
}

export interface Bundle {
  run: Uint8Array;
  labels: Label[];
  blobs: Blob[];
}

export const isZip = (bytes: Buffer) => bytes.toString('latin1', 0, 2) === 'PK';

export function packBundle({ run, labels, blobs }: Bundle) {
  const json = (value: unknown) => Buffer.from(`${JSON.stringify(value, null, 2)}\n`);
  const files = new Map([
    [RUN, run],
    [LABELS, json(labels)],
  ]);
  for (const { digest, extension, bytes } of blobs) files.set(`blobs/${digest}.${extension}`, bytes);
  if (sum([...files.values()].map(({ length }) => length)) > MAX_BYTES)
    throw inputError('This run and its frames are over the limit of 1 GB for a bundle.', 'Share its folder instead.');
  const digests = Object.fromEntries([...files].map(([name, bytes]) => [name, digestOfBytes(bytes)]));
  const zip: Zippable = { [MANIFEST]: json({ version: VERSION, files: digests }) };
  // Blobs barely shrink, and trying takes most of the time.
  for (const [name, bytes] of files) zip[name] = [bytes, { level: BLOB.test(name) ? 0 : 6 }];
  return zipSync(zip);
}

/** The files that a bundle may have. No name from it ever becomes a path. */
async function unzip(bytes: Buffer) {
  const zip = await fromBufferPromise(bytes);
  if (zip.entryCount > MAX_FILES) throw new Error(`it has more than ${MAX_FILES} files`);
  const wanted = [];
  for await (const entry of zip.eachEntry()) {
    // Whoever unpacks a bundle and zips the folder again adds that folder to each name.
    const name = entry.fileName.replace(/^(?!blobs\/)[^/]+\//, '');
    if ([MANIFEST, RUN, LABELS].includes(name) || BLOB.test(name)) wanted.push({ name, entry });
  }
  // The reader holds each file to the size that it declares.
  if (sum(wanted.map(({ entry }) => Math.max(entry.uncompressedSize, entry.compressedSize))) > MAX_BYTES)
    throw new Error('it unpacks to more than the limit of 1 GB');
  const files = new Map<string, Buffer>();
  for (const { name, entry } of wanted) files.set(name, await buffer(await zip.openReadStreamPromise(entry)));
  return files;
}

/** `name` begins an error's message. */
export async function unpackBundle(bytes: Buffer, name: string): Promise<Bundle> {
  try {
    const files = await unzip(bytes);
    const need = (file: string) => {
      const found = files.get(file);
      if (!found) throw new Error(`it has no ${file}`);
      return found;
    };
    const manifest = Manifest.parse(JSON.parse(need(MANIFEST).toString()));
    if (manifest.version > VERSION)
      throw inputError(`${name} is a bundle of version ${manifest.version}.`, 'Update ReTAC Debugger to open it.');
    files.delete(MANIFEST);
    for (const file of new Set([...files.keys(), ...Object.keys(manifest.files)]))
      if (digestOfBytes(need(file)) !== manifest.files[file]) throw new Error(`${file} is damaged`);
    const blobs = [...files].flatMap(([file, content]) => {
      const [, digest, extension] = BLOB.exec(file) ?? [];
      return digest && extension ? { digest, extension, bytes: content } : [];
    });
    return {
      run: need(RUN),
      labels: z
        .array(Label)
        .max(MAX_LABELS)
        .parse(JSON.parse(need(LABELS).toString())),
      blobs,
    };
  } catch (error) {
    if (error instanceof RetacError) throw error;
    const reason = error instanceof z.ZodError ? describeIssues(error, 1) : messageOf(error);
    throw inputError(`${name} cannot be opened as a bundle: ${brief(reason, 200)}.`, 'Have it exported again.');
  }
}
