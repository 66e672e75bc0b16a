import { once, setMaxListeners } from 'node:events';
import { existsSync } from 'node:fs';
import { hostname } from 'node:os';
import { join, resolve } from 'node:path';
import { Worker } from 'bullmq';
import { failure, inputError, messageOf } from '../../errors';
import { storeOf, type Host } from '../../runs/host';
import { parseInput } from '../../validation';
import { findBenchmark } from '../benchmarks/registry';
import { MANIFEST_FILE } from '../format';
import type { Answered } from '../running/answerer';
import { RELEASE } from '../running/experiment';
import { readExperiment } from '../running/folder';
import { NOTHING } from '../running/ledger';
import { digestQuestions } from '../running/media';
import { answererFor } from '../running/readiness';
import { Concurrency } from '../running/request';
import { connect, Order, QUEUE, sittingIn, soon, type Reply } from './protocol';

/** A killed worker's jobs wait about this long. One that is only slow loses nothing by it: its runs stay locked. */
const LEASE_MS = 6000;
const SITTINGS_KEPT = 4;
const SAME_DATA = 'Give every machine the same data.';
const UNDONE: Answered = { outcomes: [], spent: NOTHING };

export interface WorkerHooks {
  signal?: AbortSignal | undefined;
  onReady?: (() => void) | undefined;
  onAnswered?: ((answered: Answered) => void) | undefined;
}

/** Answers questions from the queue until it is cancelled. Throws once this machine cannot answer them. */
export async function work(host: Host, url: string, wanted: number | undefined, hooks: WorkerHooks = {}) {
  const concurrency = parseInput(Concurrency, wanted, '--concurrency', 'See "retac worker --help".');
  const quitting = new AbortController();
  const { signal } = hooks;
  if (signal) setMaxListeners(0, signal);
  const sittings = new Map<string, ReturnType<typeof joinSitting>>();

  async function answer(order: Order): Promise<Reply> {
    const folders = order.folders.map((folder) => resolve(host.folder, folder));
    const folder = folders.find((one) => sittingIn(one) === order.sitting);
    if (folder === undefined) {
      if (folders.some((one) => existsSync(join(one, MANIFEST_FILE)))) return UNDONE;
      // It may also be a leftover of an evaluation that was deleted, which is no reason to quit.
      const message = `The worker on ${hostname()} cannot see the evaluation's folder. Start it in the shared folder.`;
      return { ...UNDONE, stop: { all: true, message } };
    }
    const sitting = sittings.get(order.sitting) ?? joinSitting(host, folder, order, concurrency, signal);
    sittings.set(order.sitting, sitting);
    for (const old of [...sittings.keys()].slice(0, -SITTINGS_KEPT)) sittings.delete(old);
    const { answerer, questions } = await sitting;
    const question = questions.get(order.question);
    const answered = question && !answerer.governor.stop ? await answerer.answer({ ...order, question }) : UNDONE;
    hooks.onAnswered?.(answered);
    const { stop } = answerer.governor;
    if (stop?.by === 'endpoint') return { ...answered, stop: quit(stop.error) };
    return { ...answered, stop: stop && { all: true, message: stop.error.message } };
  }
  function quit(error: unknown) {
    quitting.abort(error);
    return { all: false, message: `The worker on ${hostname()} quit. ${messageOf(error)}` };
  }

  const redis = await connect(url);
  const worker = new Worker<unknown, Reply>(
    QUEUE,
    ({ data }) => answer(Order.parse(data)).catch((error: unknown) => ({ ...UNDONE, stop: quit(error) })),
    { connection: redis, concurrency, lockDuration: LEASE_MS, stalledInterval: LEASE_MS / 3, runRetryDelay: 500 },
  ).on('error', () => undefined);
  hooks.onReady?.();
  const ended = AbortSignal.any([quitting.signal, ...(signal ? [signal] : [])]);
  if (!ended.aborted) await once(ended, 'abort');
  // Calls in flight are waited for, unless the user has cancelled them.
  const closing = worker.close();
  await (redis.status === 'ready' ? closing : soon(closing));
  await soon(worker.disconnect());
  redis.disconnect();
  quitting.signal.throwIfAborted();
}

async function joinSitting(host: Host, folder: string, { caps }: Order, concurrency: number, signal?: AbortSignal) {
  const experiment = readExperiment(folder);
  const { benchmark, data, media, versions } = experiment.manifest;
  if (versions.retac !== RELEASE)
    throw failure(
      `The evaluation uses release ${versions.retac ?? ''}, and this is ${RELEASE}.`,
      'Install the same one.',
    );
  const answerer = await answererFor(host, experiment, { concurrency, caps }, { signal });
  storeOf(host).noteBorrower(folder);
  const all = await findBenchmark(benchmark).read(
    resolve(folder, data),
    media === null ? undefined : resolve(folder, media),
  );
  const asked = new Map(experiment.inputs.asked);
  const chosen = all.filter(({ id }) => asked.has(id));
  const digests = await digestQuestions(chosen, SAME_DATA);
  const [other] = [...asked].find(([id, digest]) => digests.get(id) !== digest) ?? [];
  if (other !== undefined) throw inputError(`Question ${other} is not here as the evaluation has it.`, SAME_DATA);
  return { answerer, questions: new Map(chosen.map((question) => [question.id, question])) };
}
