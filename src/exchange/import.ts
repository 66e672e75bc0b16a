// An import only ever adds files. Each run gets a store of its own, so that no other run reads what it brought.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join, resolve, sep } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { Labels } from '../annotation/labels';
import { runIdentity } from '../annotation/subject';
import { cancelled, codeOf, inputError, messageOf, RetacError } from '../errors';
import { digestOfBytes } from '../graph/digest';
import { groupBy } from '../lists';
import type { RunHooks } from '../runs/execute';
import type { Host } from '../runs/host';
import { cannotRead, cannotWrite } from '../storage/files';
import { readRun } from '../storage/run-reader';
import { createRun } from '../storage/run-writer';
import { ownerMark, ownStoreOf } from '../storage/store';
import { count } from '../text';
import { isZip, unpackBundle } from './bundle';
import { stepOf } from './otlp/conventions';
import { readSpans } from './otlp/read';
import { runOfTrace } from './otlp/run-of-trace';

const MAX_BYTES = { bundle: 1.1 * 2 ** 30, trace: 500 * 2 ** 20 };
const MAX_TRACES = 10_000;
const MAX_SPANS = 50_000;

type Hooks = Pick<RunHooks, 'signal' | 'onProgress'>;

export interface Imported {
  /** The run that was made. */
  file: string;
  /** What was skipped, or needs a word. */
  notes: string[];
}

function bytesOf(source: string) {
  try {
    const status = statSync(source);
    if (!status.isFile()) throw new Error('it is not a plain file');
    if (status.size > MAX_BYTES.bundle) throw new Error('it is over the limit of 1 GB');
    const bytes = readFileSync(source);
    if (!isZip(bytes) && bytes.length > MAX_BYTES.trace) throw new Error('it is over the limit of 500 MB');
    return bytes[0] === 0x1f && bytes[1] === 0x8b ? gunzipSync(bytes, { maxOutputLength: MAX_BYTES.trace }) : bytes;
  } catch (error) {
    throw cannotRead(
      source,
      error instanceof RangeError ? new Error('it unpacks to more than the limit of 500 MB') : error,
    );
  }
}

/** Has `write` make a run under a name that is free. If it fails, nothing is left. */
async function inNewRun<T>(folder: string, stem: string, write: (file: string) => Promise<T> | T) {
  let file = join(folder, `${stem}.retac`);
  for (let n = 2; existsSync(file) || existsSync(ownStoreOf(file).root); n++) file = join(folder, `${stem}-${n}.retac`);
  const { root } = ownStoreOf(file);
  try {
    mkdirSync(folder, { recursive: true });
    // It fails if another import has just taken the name.
    mkdirSync(root);
  } catch (error) {
    throw cannotWrite(folder, error);
  }
  try {
    const result = await write(file);
    if (readdirSync(root).length === 0) rmdirSync(root);
    else writeFileSync(ownerMark(file, readRun(file).header), '');
    return result;
  } catch (error) {
    for (const made of [file, root]) rmSync(made, { recursive: true, force: true });
    throw codeOf(error) === undefined ? error : cannotWrite(file, error);
  }
}

async function importBundle(host: Host, bytes: Buffer, source: string, folder: string, stem: string) {
  const { run, labels, blobs } = await unpackBundle(bytes, source);
  return inNewRun(folder, stem, (file): Imported => {
    for (const blob of blobs) ownStoreOf(file).putBlob(blob.bytes, blob.digest, blob.extension);
    writeFileSync(file, run, { flag: 'wx' });
    let identity;
    try {
      identity = runIdentity(readRun(file).header);
    } catch (error) {
      throw new RetacError('input', messageOf(error).replace(file, `The run in ${source}`));
    }
    // Labels belong to the workspace that the run is now in.
    const home = new Labels({ folder: `${folder}${sep}`.startsWith(join(host.folder, sep)) ? host.folder : folder });
    const { added, outranked } = home.adopt(labels.filter(({ subject }) => subject.run === identity));
    const rebuilt = blobs.filter((blob) => digestOfBytes(blob.bytes) !== blob.digest).length;
    const notes = [
      added > 0 && `Added ${count(added, 'label')} to ${home.folder}.`,
      outranked > 0 && `Skipped ${count(outranked, 'label')}: the same annotator has another there, which is kept.`,
      rebuilt > 0 &&
        `${rebuilt} of its files differ from what the run recorded, as frames do that were rebuilt from the video. No other run uses them.`,
    ];
    return { file, notes: notes.filter((note) => note !== false) };
  });
}

async function importTraces(host: Host, bytes: Buffer, source: string, folder: string, stem: string, hooks: Hooks) {
  const { spans, notes } = readSpans(bytes, source);
  const all = [...groupBy(spans, ({ trace }) => trace).values()];
  const ofAgents = all.filter((trace) => trace.some((span) => stepOf(span).stage !== 'other'));
  const traces = ofAgents.length > 0 ? ofAgents : all;
  if (traces.length < all.length)
    notes.push(`Skipped ${count(all.length - traces.length, 'trace')} with no agent's step.`);
  if (traces.length > MAX_TRACES || traces.some(({ length }) => length > MAX_SPANS))
    throw inputError(
      `${source} is over the limit of ${MAX_TRACES} traces of ${MAX_SPANS} spans.`,
      'Export a part of it.',
    );

  const imported: Imported[] = [];
  for (const [done, trace] of traces.entries()) {
    if (hooks.signal?.aborted) throw cancelled();
    hooks.onProgress?.({ message: 'Importing traces', done, total: traces.length });
    const name = traces.length > 1 ? `${stem}-${String(done + 1).padStart(String(traces.length).length, '0')}` : stem;
    const made = await inNewRun(folder, name, async (file) => {
      const context = { store: ownStoreOf(file), worker: host.worker, signal: hooks.signal };
      const { header, entries } = await runOfTrace(trace, notes, context);
      createRun(file, header, entries);
      return { file, notes: header.sampling.warnings };
    });
    imported.push(made);
  }
  return imported;
}

/** Makes a run in `out` from a bundle, or from each trace of an OTLP file. */
export async function importFile(host: Host, source: string, out: string, hooks: Hooks = {}): Promise<Imported[]> {
  const bytes = bytesOf(source);
  const stem = basename(source).replace(/(?<=.)(\.(gz|zip|jsonl?|ndjson|otlp|(bin)?pb|retac))+$/i, '');
  if (isZip(bytes)) return [await importBundle(host, bytes, source, resolve(out), stem)];
  return importTraces(host, bytes, source, resolve(out), stem, hooks);
}
