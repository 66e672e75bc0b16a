import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';

export * from './paths';

/** A folder that is removed when the current test ends. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'retac-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A path in the outside data set. Without it the test skips, except in `.ci/run`, where that is a failure. */
export function testData(context, ...parts) {
  const root = process.env.RETAC_TEST_DATA;
  if (root && existsSync(root)) return resolve(root, ...parts);
  if (process.env.RETAC_REQUIRE_TEST_DATA) throw new Error('RETAC_TEST_DATA does not name the test data folder.');
  return context.skip('RETAC_TEST_DATA is not set');
}
