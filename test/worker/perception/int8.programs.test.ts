import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

const SCRIPT = [process.execPath, '--import', 'tsx', join(import.meta.dirname, 'int8-boxes.ts')];
const boxesFrom = async (program, ...args) => JSON.parse((await promisify(execFile)(program, args)).stdout);

test.runIf(process.platform === 'linux' && process.arch === 'x64')(
  '8-bit DETR gives the same boxes on a processor without VNNI',
  async () => {
    const native = await boxesFrom(...SCRIPT);
    const haswell = await boxesFrom('qemu-x86_64', '-cpu', 'Haswell', ...SCRIPT);
    expect(haswell).toHaveLength(400);
    expect(Math.max(...haswell.map((value, i) => Math.abs(value - native[i])))).toBeLessThan(1e-3);
  },
);
