import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { Labels } from '../annotation/labels';
import { placeLabels } from '../annotation/subject';
import { cancelled, inputError, messageOf } from '../errors';
import { CLOUD_EXTENSION } from '../geometry/cloud';
import { findBranch } from '../graph/lookup';
import { sum, unique } from '../lists';
import { restoreCloud } from '../runs/clouds';
import type { RunHooks } from '../runs/execute';
import { pictureOf, restoreFrames } from '../runs/frames';
import { mediaOf, storeFor, type Host } from '../runs/host';
import { writeWhole } from '../storage/files';
import { readRun } from '../storage/run-reader';
import { count } from '../text';
import { packBundle, type Blob } from './bundle';
import { runAsHtml } from './html/page';
import { collectorAt, send, sizeOf } from './otlp/collector';
import { spansOfRun } from './otlp/spans-of-run';
import { asJson, asProtobuf } from './otlp/write';
import { shareable } from './shareable';

const MAX_TRACE_BYTES = 400 * 2 ** 20;

type Hooks = Pick<RunHooks, 'signal' | 'onProgress'>;

export interface Exporting {
  format: 'otlp' | 'html' | 'bundle';
  /** For OTLP, a name that ends in `.pb` or `.binpb` gives protobuf, and any other JSON. */
  out: string;
  /** The one branch that OTLP holds. The newest by default. */
  branch?: string | undefined;
  /** Whether a file that is there may be replaced. */
  force?: boolean | undefined;
  /** The folder of the built bundles. */
  dist: string;
}

/** The run with its labels, and the store that has its frames. What is not to be had is left out, with a warning. */
async function gather(host: Host, file: string, { signal, onProgress }: Hooks) {
  const original = readRun(file);
  const { header } = original;
  const store = storeFor(host, file, header);
  const { labels, warnings } = new Labels(host).all();
  const without = (what: string) => (error: unknown) => {
    if (signal?.aborted) throw cancelled();
    warnings.push(`${what} are left out. ${messageOf(error)}`);
    return undefined;
  };
  const context = { store, worker: host.worker, signal, report: onProgress };
  await restoreFrames(mediaOf(file, header), header.sampling, context).catch(without('Frames'));
  const frames = unique(header.sampling.frames.map(({ digest }) => digest)).filter((digest) => store.hasBlob(digest));
  return { ...shareable(file, labels), original, store, frames, warnings, without };
}

async function bundleOf(host: Host, file: string, hooks: Hooks) {
  const { original, history, entries, labels, store, frames, warnings, without } = await gather(host, file, hooks);
  const blobs: Blob[] = [];
  for (const digest of frames) blobs.push({ digest, extension: 'jpg', bytes: await readFile(store.blobPath(digest)) });
  for (const digest of unique(entries.flatMap((entry) => (entry.type === 'node' && entry.figure?.cloud) || []))) {
    const path = await restoreCloud(host, file, original, digest, hooks).catch(without('3D points'));
    if (path) blobs.push({ digest, extension: CLOUD_EXTENSION, bytes: await readFile(path) });
  }
  const run = Buffer.from([history.header, ...entries].map((entry) => `${JSON.stringify(entry)}\n`).join(''));
  return { content: packBundle({ run, labels, blobs }), warnings };
}

async function traceOf(host: Host, file: string, branchId: string | undefined, hooks: Hooks) {
  const { history, labels, store, frames, warnings } = await gather(host, file, hooks);
  const branch = findBranch(history, branchId);
  const pictures = new Map<string, string>();
  for (const digest of frames) pictures.set(digest, await pictureOf(store, digest));
  const placed = placeLabels(history, branch, labels);
  const elsewhere = placed.filter(({ target }) => !target).length;
  if (elsewhere > 0) warnings.push(`${count(elsewhere, 'label')} left out: on another branch than ${branch.id}.`);
  const spans = spansOfRun(history, branch, placed, (digest) => pictures.get(digest));
  if (sum(spans.map(sizeOf)) > MAX_TRACE_BYTES)
    throw inputError(
      'With the frames of each call, this trace is over the limit of 400 MB.',
      'Export a bundle instead.',
    );
  return { spans, warnings };
}

async function contentOf(host: Host, file: string, { format, out, branch, dist }: Exporting, hooks: Hooks) {
  if (format === 'bundle') return bundleOf(host, file, hooks);
  if (format === 'html') {
    const { html, warnings } = await runAsHtml(host, file, { dist, signal: hooks.signal });
    return { content: html, warnings };
  }
  const { spans, warnings } = await traceOf(host, file, branch, hooks);
  return { content: /\.(bin)?pb$|\.proto(buf)?$/i.test(out) ? asProtobuf(spans) : asJson(spans), warnings };
}

export async function exportRun(host: Host, file: string, exporting: Exporting, hooks: Hooks = {}) {
  const { format, out, force, branch } = exporting;
  if (/\.retac$/i.test(out)) throw inputError(`${out} is the name of a run.`, 'Give the export another ending.');
  if (existsSync(out) && !force) throw inputError(`${out} already exists.`, 'Name a new file, or add --force.');
  if (branch !== undefined && format !== 'otlp')
    throw inputError('A page or a bundle holds every branch.', 'Leave out --branch.');
  const { content, warnings } = await contentOf(host, file, exporting, hooks);
  writeWhole(out, content);
  return { file: resolve(out), warnings };
}

/** Sends a branch to an OTLP collector over HTTP. */
export async function sendRun(
  host: Host,
  file: string,
  to: { collector: string; branch?: string | undefined },
  hooks: Hooks = {},
) {
  const url = collectorAt(to.collector);
  const { spans, warnings } = await traceOf(host, file, to.branch, hooks);
  await send(spans, url, hooks.signal);
  return { trace: spans[0]?.trace, spans: spans.length, warnings };
}
