import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { QUEUE, sittingFile } from '../../../src/evaluation/queue/protocol';
import { retac } from '../../support/cli';
import { killChildOf, MORTAL } from '../../support/mishaps';
import { redisServer } from '../../support/redis';
import { Raw } from '../../support/scripted-endpoint';
import { CALLS_EACH, commandsFor } from '../running/killing';

const SIZE = 12;
const AT_ONCE = 2;

async function fleet(onCall) {
  const redis = await redisServer();
  onTestFinished(redis.kill);
  const commands = await commandsFor(SIZE, onCall);
  const workers = {};
  async function hireOne(key, under) {
    const flags = ['--queue', redis.url, '--base-url', commands.endpoint.url, '--concurrency', String(AT_ONCE)];
    workers[key] = commands.command(['worker', ...flags], { OPENAI_API_KEY: key }, under);
    await once(workers[key].child.stderr, 'data');
  }
  return {
    ...commands,
    redis,
    workers,
    hireOne,
    hire: (...keys) => Promise.all(keys.map((key) => hireOne(key))),
    queueing: (...more) => commands.evaluating('--queue', redis.url, ...more),
  };
}

const keyOf = ({ headers }) => headers.authorization.replace('Bearer ', '');

test('workers use their own endpoint and key, keep one cap between them, and outlive the command', async () => {
  let running;
  const { hire, queueing, endpoint, workers, expectEachOnce } = await fleet(async (count) => {
    if (count === 50) running.child.kill('SIGKILL');
    await sleep(20);
  });
  await hire('first', 'second');
  expect(await queueing('--cap-calls', '30')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/cap on calls/),
  });
  expect(endpoint.calls.length).toBeLessThanOrEqual(30);
  expect((await (running = queueing())).status).toBeNull();
  expect((await queueing()).status).toBe(0);
  expectEachOnce();
  expect([endpoint.calls.length, new Set(endpoint.calls.map(keyOf))]).toEqual([
    SIZE * CALLS_EACH,
    new Set(['first', 'second']),
  ]);
  workers.first.child.kill('SIGTERM');
  expect((await workers.first).status).toBe(0);
});

test('an order that waits for a worker is not given twice', async () => {
  const { hire, queueing, redis, expectEachOnce } = await fleet();
  const client = new Redis(redis.url);
  onTestFinished(() => client.disconnect());
  const running = queueing();
  // Each look for lost orders ends by counting the workers.
  const looks = async () => Number(/client\|list:calls=(\d+)/.exec(await client.info('commandstats'))?.[1]);
  await expect.poll(looks, { timeout: 60_000 }).toBeGreaterThan(2);
  expect(await client.llen(`bull:${QUEUE}:wait`)).toBe(SIZE);
  await hire('late');
  expect((await running).status).toBe(0);
  expectEachOnce();
});

test("a killed worker's questions go to another", async () => {
  const { hire, queueing, endpoint, workers, expectEachOnce } = await fleet((count, call) => {
    if (keyOf(call) === 'doomed' && call.role === 'reasoner') workers.doomed.child.kill('SIGKILL');
  });
  await hire('doomed', 'other');
  expect([(await queueing()).status, (await workers.doomed).status]).toEqual([0, null]);
  expectEachOnce();
  expect(endpoint.calls.length).toBeLessThanOrEqual(SIZE * CALLS_EACH + AT_ONCE);
});

test('Redis is killed and comes back empty, and no call is made twice', async () => {
  const { hire, queueing, endpoint, redis, expectEachOnce } = await fleet(async (count) => {
    if (count !== 20) return;
    await redis.kill();
    setTimeout(redis.start, 1500);
  });
  await hire('first', 'second');
  expect((await queueing()).status).toBe(0);
  expectEachOnce();
  expect(endpoint.calls).toHaveLength(SIZE * CALLS_EACH);
});

test('a worker with a wrong key quits, and the command stops when no worker is left', async () => {
  const { hire, queueing, workers } = await fleet((_, call) =>
    keyOf(call) === 'wrong' ? new Raw({ error: { message: 'No.' } }, 401) : undefined,
  );
  await hire('wrong');
  const told = { status: 1, stderr: expect.stringMatching(/refused the key/) };
  expect([await queueing(), await workers.wrong]).toMatchObject([told, told]);
  await hire('right');
  expect((await queueing('--json')).json()).toMatchObject({ questions: SIZE, failed: 0 });
});

describe("a worker's own mishap is named, and the same command then goes on", () => {
  async function expectRecovery({ queueing, hire, workers }, ended, cause) {
    expect(ended.stderr).toMatch(cause);
    workers.unlucky.child.kill('SIGTERM');
    await workers.unlucky;
    await hire('other');
    expect((await queueing('--json')).json()).toMatchObject({ questions: SIZE, failed: 0, stopped: null });
  }
  /** Has the command give out its orders, so that a mishap can come after its own checks. */
  async function ordered({ queueing, folder }) {
    const running = queueing();
    await vi.waitUntil(() => existsSync(sittingFile(join(folder, 'out'))), 30_000);
    return { running };
  }

  test('a folder that it may not write in', async () => {
    const staff = await fleet();
    const { running } = await ordered(staff);
    execFileSync('chmod', ['-R', 'a-w', staff.folder]);
    await staff.hireOne('unlucky', MORTAL);
    const ended = await running;
    execFileSync('chmod', ['-R', 'u+w', staff.folder]);
    expect(staff.endpoint.calls).toEqual([]);
    await expectRecovery(staff, ended, /Cannot write .*: permission denied/);
  });

  test('media that has moved', async () => {
    const staff = await fleet();
    const { running } = await ordered(staff);
    const [here, there] = ['scene.png', 'moved.png'].map((name) => join(staff.folder, name));
    renameSync(here, there);
    await staff.hireOne('unlucky');
    const ended = await running;
    renameSync(there, here);
    await expectRecovery(staff, ended, /scene.png does not exist.\s+Give every machine the same data/);
  });

  test('a killed video and detection process', async () => {
    const staff = await fleet();
    await staff.hireOne('unlucky');
    const running = staff.queueing('--json');
    await killChildOf(staff.workers.unlucky);
    const ended = await running;
    expect(ended.json().failed).toBeLessThanOrEqual(AT_ONCE);
    await expectRecovery(staff, ended, /The video and detection process stopped/);
  });

  test('an endpoint that hangs', async () => {
    const staff = await fleet((_, call) => (keyOf(call) === 'unlucky' ? new Promise(() => {}) : undefined));
    const giveModel = (rest) =>
      writeFileSync(
        join(staff.folder, 'models.json'),
        JSON.stringify({ profiles: { scripted: { baseUrl: staff.endpoint.url, ...rest } } }),
      );
    giveModel({ timeoutSeconds: 0.2 });
    await staff.hireOne('unlucky');
    const ended = await staff.queueing();
    giveModel();
    await expectRecovery(staff, ended, /The endpoint did not answer in time/);
  });
});

test('without Redis both commands say so, and hide its password; Ctrl+C ends them while it is away', async () => {
  const { redis, hire, queueing, workers, folder } = await fleet(async (count) => {
    if (count === 1) await redis.kill().then(() => running.child.kill('SIGINT'));
  });
  await hire('first');
  const running = queueing();
  expect(await running).toMatchObject({ status: 1, stderr: expect.stringMatching(/Cancelled/) });
  workers.first.child.kill('SIGINT');
  expect((await workers.first).status).toBe(0);

  const secret = redis.url.replace('//', '//me:hunter2@');
  for (const { status, stderr } of [await queueing(), await retac(folder, ['worker', '--queue', secret])])
    expect([status, /queue does not answer/.test(stderr), stderr.includes('hunter2')]).toEqual([1, true, false]);
});
