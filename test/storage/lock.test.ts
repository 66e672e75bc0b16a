import { mkdirSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { lock } from '../../src/storage/lock';
import { scratch } from '../support/environment';

function emptyFile() {
  const file = join(scratch(), 'run.retac');
  writeFileSync(file, '');
  return file;
}

test("another machine's lock holds until it has gone two minutes without being renewed", () => {
  const file = emptyFile();
  const claim = join(`${file}.lock`, '1@x@elsewhere');
  mkdirSync(`${file}.lock`);
  writeFileSync(claim, '');
  expect(() => lock(file)).toThrow('being written by process 1 on elsewhere');
  utimesSync(claim, 0, new Date(Date.now() - 121_000));
  lock(file)();
});

test('a holder renews its claim, and is told if it was taken over', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const file = emptyFile();
  const onLost = vi.fn();
  const release = lock(file, onLost);
  const claim = join(`${file}.lock`, readdirSync(`${file}.lock`)[0]);
  vi.advanceTimersByTime(600_000);
  expect(Date.now() - statSync(claim).mtimeMs).toBeLessThan(11_000);
  expect(onLost).not.toHaveBeenCalled();
  rmSync(claim);
  vi.advanceTimersByTime(10_000);
  expect(onLost).toHaveBeenCalledOnce();
  release();
});
