import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { placeLabels } from '../annotation/subject';
import { inputError } from '../errors';
import { CLOUD_EXTENSION } from '../geometry/cloud';
import { findBranch } from '../graph/lookup';
import { sum } from '../lists';
import { restoreCloud } from '../runs/clouds';
import type { Host } from '../runs/host';
import { writeWhole } from '../storage/files';
import { lineOf } from '../storage/run-writer';
import { count } from '../text';
import { packBundle, type Blob } from './bundle';
import { runAsHtml } from './html/page';
import { collectorAt, send, sizeOf } from './otlp/collector';
import { spansOfRun } from './otlp/spans-of-run';
import { asJson, asProtobuf } from './otlp/write';
import { picturesIn, shareable, type Hooks } from './shareable';

const MAX_TRACE_BYTES = 400 * 2 ** 20;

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

async function bundleOf(host: Host, file: string, hooks: Hooks) {
  const { original, history, entries, labels, store, frames, clouds, warnings, without } = await shareable(
    host,
    file,
    hooks,
  );
  const blobs: Blob[] = [];
  for (const digest of frames) blobs.push({ digest, extension: 'jpg', bytes: await readFile(store.blobPath(digest)) });
  for (const digest of clouds) {
    const path = await restoreCloud(host, file, original, digest, hooks).catch(without('3D points'));
    if (path) blobs.push({ digest, extension: CLOUD_EXTENSION, bytes: await readFile(path) });
  }
  const run = Buffer.from([history.header, ...entries].map(lineOf).join(''));
  return { content: packBundle({ run, labels, blobs }), warnings };
}

async function traceOf(host: Host, file: string, branchId: string | undefined, hooks: Hooks) {
  const shared = await shareable(host, file, hooks);
  const { history, labels, warnings } = shared;
  const branch = findBranch(history, branchId);
  const pictures = await picturesIn(shared);
  const placed = placeLabels(history, branch, labels);
  const elsewhere = placed.filter(({ target }) => !target).length;
  if (elsewhere > 0) warnings.push(`${count(elsewhere, 'label')} left out: on another branch than ${branch.id}.`);
  const spans = spansOfRun(history, branch, placed, (digest) => pictures[digest]);
  if (sum(spans.map(sizeOf)) > MAX_TRACE_BYTES)
    throw inputError(
      'With the frames of each call, this trace is over the limit of 400 MB.',
      'Export a bundle instead.',
    );
  return { spans, warnings };
}

async function contentOf(host: Host, file: string, { format, out, branch, dist }: Exporting, hooks: Hooks) {
  if (format === 'bundle') return bundleOf(host, file, hooks);
  if (format === 'html') return runAsHtml(host, file, dist, hooks);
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
