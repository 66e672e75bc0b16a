import { expect, onTestFinished, test, vi } from 'vitest';
import { WorkerPool } from '../../src/worker/pool';

test('jobs never share a worker, the last one is used again, and an idle one is stopped', () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const pool = new WorkerPool('worker.js');
  const workers = [pool.take(), pool.take()];
  const stops = workers.map((worker) => vi.spyOn(worker, 'stop'));
  const stopped = () => stops.map(({ mock }) => mock.calls.length);
  for (const worker of workers) pool.giveBack(worker);
  expect(pool.take()).toBe(workers[1]);
  vi.runAllTimers();
  expect(stopped()).toEqual([1, 0]);
  pool.giveBack(workers[1]);
  vi.runAllTimers();
  expect(stopped()).toEqual([1, 1]);
});
