// Every export starts here, so that none can hold a key or a path of the user's machine.
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import type { Label } from '../annotation/label';
import { Labels } from '../annotation/labels';
import { runIdentity } from '../annotation/subject';
import { cancelled, messageOf } from '../errors';
import { digestOf } from '../graph/digest';
import { Entry, Header } from '../graph/entries';
import { History } from '../graph/history';
import { groupBy, unique } from '../lists';
import type { RunHooks } from '../runs/execute';
import { pictureOf, restoreFrames } from '../runs/frames';
import { mediaOf, storeFor, type Host } from '../runs/host';
import { RunReader } from '../storage/run-reader';
import { redactor } from './redact';

export type Hooks = Pick<RunHooks, 'signal' | 'onProgress'>;

/** A run that is fit to leave the machine, and its blobs. What is not to be had is left out, with a warning. */
export async function shareable(host: Host, file: string, { signal, onProgress }: Hooks) {
  const { labels, warnings } = new Labels(host).all();
  const run = redacted(file, labels);
  const { header } = run.original;
  const store = storeFor(host, file, header);
  const without = (what: string) => (error: unknown) => {
    if (signal?.aborted) throw cancelled();
    warnings.push(`${what} are left out. ${messageOf(error)}`);
    return undefined;
  };
  const context = { store, worker: host.worker, signal, report: onProgress };
  await restoreFrames(mediaOf(file, header), header.sampling, context).catch(without('Frames'));
  const frames = unique(header.sampling.frames.map(({ digest }) => digest)).filter((digest) => store.hasBlob(digest));
  const clouds = unique(run.entries.flatMap((entry) => (entry.type === 'node' && entry.figure?.cloud) || []));
  return { ...run, store, frames, clouds, warnings, without };
}

/** Data addresses, by digest. */
export async function picturesIn({ store, frames }: Awaited<ReturnType<typeof shareable>>) {
  const pictures: Record<string, string> = {};
  for (const digest of frames) pictures[digest] = await pictureOf(store, digest);
  return pictures;
}

/** `original` is only for finding its blobs. `entries` are the lines after the header, and `labels` this run's. */
function redacted(file: string, labels: readonly Label[]) {
  const reader = new RunReader(file);
  const original = reader.read();
  const redact = redactor();
  const media = original.header.media.map((path) => posix.basename(path));
  const history = new History(Header.parse(redact({ ...original.header, media })));
  // Only as far as the reader got: the run may be growing, or end in a torn line.
  const [, ...lines] = readFileSync(file)
    .toString('utf8', 0, reader.offset)
    .split('\n')
    .filter((line) => line.trim());
  const entries = lines.map((line) => Entry.parse(redact(JSON.parse(line.trim()))));
  for (const entry of entries) history.apply(entry);

  // A label goes by content, so it has to follow a value or a question that was redacted.
  const [before, run] = [runIdentity(original.header), runIdentity(history.header)];
  const visits = groupBy(
    [...original.branches.values()].flatMap((branch) => [...branch.visits.values()]),
    ({ key }) => key,
  );
  function follow({ subject: { node, ...subject }, ...label }: Label): Label {
    const visit = node && visits.get(node.key)?.find(({ value }) => digestOf(value) === node.value);
    const followed = visit ? { ...node, value: digestOf(redact(visit.value)) } : node;
    return redact({ ...label, subject: { ...subject, run, node: followed } });
  }
  return { original, history, entries, labels: labels.filter(({ subject }) => subject.run === before).map(follow) };
}
