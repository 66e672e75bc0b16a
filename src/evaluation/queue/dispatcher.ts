import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Queue, QueueEvents } from 'bullmq';
import type { Redis } from 'ioredis';
import { messageOf } from '../../errors';
import type { Host } from '../../runs/host';
import { writeWhole } from '../../storage/files';
import { count } from '../../text';
import type { Answered, Workforce } from '../running/answerer';
import type { EvaluationHooks } from '../running/evaluate';
import type { Experiment } from '../running/experiment';
import { NOTHING, plus } from '../running/ledger';
import { variantsOf, type Unit } from '../running/units';
import { connect, QUEUE, Reply, sittingFile, sittingIn, soon, type Order } from './protocol';

const WATCH_MS = 1000;

/** For `evaluate`: has `retac worker` commands answer the questions. */
export const queuedOn =
  (host: Host, url: string): EvaluationHooks['workforce'] =>
  async (experiment, { caps }, signal) => {
    const folders = [relative(host.folder, experiment.folder).replaceAll(sep, '/'), experiment.folder];
    return new Dispatcher(await connect(url), experiment, { sitting: randomUUID(), folders, caps }, signal);
  };

/**
 * The run files are the truth, and the queue only a way to point at them. An order that is lost, with a worker or
 * with Redis, is simply given again: whoever takes it finds the finished calls in its run.
 */
class Dispatcher implements Workforce {
  readonly capacity = 512;
  stopped: string | undefined;
  private readonly queue;
  private readonly events;
  private readonly watch;
  /** By job id. A reply is undefined if the job was lost. */
  private readonly awaited = new Map<string, { settle: (reply?: Reply) => void; missed: number }>();
  private sent = 0;
  private workers: number | undefined;
  private lastStop: string | undefined;
  private isWatching = false;

  constructor(
    private readonly redis: Redis,
    private readonly experiment: Experiment,
    private readonly common: Pick<Order, 'sitting' | 'folders' | 'caps'>,
    private readonly signal: AbortSignal | undefined,
  ) {
    const defaultJobOptions = { removeOnComplete: true, removeOnFail: true };
    const streams = { events: { maxLen: 8 * this.capacity } };
    this.queue = new Queue<Order>(QUEUE, { connection: redis, defaultJobOptions, streams }).on(
      'error',
      () => undefined,
    );
    this.events = new QueueEvents(QUEUE, { connection: redis })
      .on('error', () => undefined)
      .on('completed', ({ jobId, returnvalue }) => this.settle(jobId, Reply.safeParse(returnvalue).data))
      .on('failed', ({ jobId }) => this.settle(jobId));
    this.watch = setInterval(() => void this.look(), WATCH_MS);
    signal?.addEventListener('abort', () => this.giveUp());
  }

  get remark() {
    if (this.redis.status !== 'ready') return 'waiting for the queue to come back';
    if (this.workers === 0) return 'waiting for a "retac worker"';
    return this.workers === undefined ? undefined : count(this.workers, 'worker');
  }

  async answer(unit: Unit): Promise<Answered> {
    const { question, trial, agent } = unit;
    const wanted = variantsOf(this.experiment.manifest, unit).length;
    let answered: Answered = { outcomes: [], spent: NOTHING };
    while (answered.outcomes.length < wanted && this.stopped === undefined && !this.signal?.aborted) {
      const reply = await this.order({ ...this.common, question: question.id, trial, agent });
      if (reply) answered = { outcomes: reply.outcomes, spent: plus(answered.spent, reply.spent) };
      // It counts only if no worker answers after it.
      if (reply) this.lastStop = reply.stop?.message ?? (reply.outcomes.length > 0 ? undefined : this.lastStop);
      if (reply?.stop?.all) {
        this.stopped ??= reply.stop.message;
        this.dismiss();
      }
      if (answered.outcomes.length < wanted) await sleep(100);
    }
    return answered;
  }

  async close() {
    clearInterval(this.watch);
    this.dismiss();
    await soon(Promise.all([this.events.close(), this.queue.close()]));
    this.redis.disconnect();
  }

  private order(order: Order) {
    // Not before: until a unit is given out, the folder may belong to another command.
    if (this.sent === 0) writeWhole(sittingFile(this.experiment.folder), order.sitting);
    const jobId = `${order.sitting}-${this.sent++}`;
    return new Promise<Reply | undefined>((settle) => {
      this.awaited.set(jobId, { settle, missed: 0 });
      this.queue.add('run', order, { jobId }).catch((error: unknown) => {
        if (this.redis.status !== 'ready') return;
        this.stopped ??= `The queue takes no work (${messageOf(error)}). Mend Redis, and rerun.`;
        this.giveUp();
      });
    });
  }

  private settle(jobId: string, reply?: Reply) {
    this.awaited.get(jobId)?.settle(reply);
    this.awaited.delete(jobId);
  }

  private giveUp() {
    this.dismiss();
    for (const jobId of this.awaited.keys()) this.settle(jobId);
  }

  /** Workers then drop what is left of this sitting's orders, whether or not Redis can be reached. */
  private dismiss() {
    const { folder } = this.experiment;
    if (sittingIn(folder) === this.common.sitting) rmSync(sittingFile(folder), { force: true });
  }

  /** Finds the jobs that are gone without a word. One look may have fallen between a job's end and its event. */
  private async look() {
    if (this.isWatching) return;
    this.isWatching = true;
    try {
      const present = new Set(await this.queue.getRanges(['waiting', 'active'], 0, -1));
      for (const [jobId, job] of this.awaited) {
        job.missed = present.has(jobId) ? 0 : job.missed + 1;
        if (job.missed >= 2) this.settle(jobId);
      }
      this.workers = await this.queue.getWorkersCount();
      if (this.workers === 0) this.stopped ??= this.lastStop;
      if (this.workers === 0 && this.stopped !== undefined) this.giveUp();
    } catch {
      // Redis is away, and the next look will tell what it has kept.
    } finally {
      this.isWatching = false;
    }
  }
}
