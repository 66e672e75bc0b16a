import { percentOf } from '../progress';
import type { Standing } from '../evaluation/running/standing';
import { progressLine } from './progress';

const WIDTH = 20;
const LOG_MS = 10_000;

/** A bar on a terminal; elsewhere, a line now and then. */
export function progressBar() {
  const line = progressLine();
  let logged = -Infinity;
  function onProgress(standing: Standing) {
    const filled = Math.floor((WIDTH * (percentOf(standing) ?? 0)) / 100);
    if (process.stderr.isTTY) return line.say(`${'█'.repeat(filled).padEnd(WIDTH, '░')} ${standing.message}`);
    if (performance.now() - logged < LOG_MS && standing.done < standing.total) return;
    logged = performance.now();
    line.say(standing.message);
  }
  return onProgress;
}
