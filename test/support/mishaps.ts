import { readFileSync } from 'node:fs';
import { vi } from 'vitest';

/** For a command to run under. Root writes anywhere, unless it gives up that right. */
export const MORTAL = process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override'] : [];

/** Kills a command's video and detection process as soon as it starts. Linux only. */
export async function killChildOf({ child: { pid } }) {
  const children = () => readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8');
  process.kill(await vi.waitUntil(() => Number(children()), { timeout: 30_000, interval: 2 }), 'SIGKILL');
}
