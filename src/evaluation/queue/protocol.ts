// What passes through the queue. It holds no address, key or prompt: a worker reads the rest from the shared folder.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import * as z from 'zod';
import { failure, messageOf } from '../../errors';
import { parseInput } from '../../validation';
import { Outcome } from '../format';
import { Amount } from '../running/ledger';
import { Caps } from '../running/request';

export const QUEUE = 'retac-1';

export const Order = z.object({
  /** One `retac eval` command. */
  sitting: z.uuid(),
  /** The evaluation, relative to the command's own folder and then in full, since machines mount it where they like. */
  folders: z.array(z.string()),
  caps: Caps,
  question: z.string(),
  trial: z.int().nonnegative(),
  agent: z.string(),
});
export type Order = z.infer<typeof Order>;

export const Reply = z.object({
  outcomes: z.array(Outcome),
  spent: Amount,
  /** `all`: no worker could go on. Otherwise it is this worker that cannot. */
  stop: z.object({ all: z.boolean(), message: z.string() }).optional(),
});
export type Reply = z.infer<typeof Reply>;

/** Names the sitting whose orders hold. An order can so reach only a folder that asked for it, and only for as long. */
export const sittingFile = (folder: string) => join(folder, '.queued');

export function sittingIn(folder: string) {
  try {
    return readFileSync(sittingFile(folder), 'utf8');
  } catch {
    return undefined;
  }
}

const Address = z.url({ protocol: /^rediss?$/, error: 'it is not an address of Redis' });

/** Fails at once if Redis is not there now. From then on it waits for Redis to come back. */
export async function connect(url: string) {
  const address = parseInput(Address, url, '--queue', 'Write it as redis://HOST:6379.');
  const redis = new Redis(address, { lazyConnect: true, maxRetriesPerRequest: null, retryStrategy: () => 500 });
  let fault: unknown;
  redis.on('error', (error) => (fault = error));
  try {
    await redis.connect();
    return redis;
  } catch (error) {
    redis.disconnect();
    // The address may hold a password.
    throw failure(
      `The queue does not answer (${messageOf(fault ?? error)}).`,
      'Check its address, and that Redis runs.',
    );
  }
}

/** Closing says goodbye to Redis, which never ends while Redis is away. */
export const soon = (closing: Promise<unknown>) =>
  Promise.race([closing.catch(() => undefined), sleep(1000, undefined, { ref: false })]);
