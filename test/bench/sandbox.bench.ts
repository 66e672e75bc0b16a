// What a call of generated code costs, from the run's side of the worker.
import { median, quantile } from 'simple-statistics';
import { Worker } from '../../src/worker/client';
import { WORKER_SCRIPT } from '../support/paths';

const CALLS = 200;
const points = (count) => Array.from({ length: count }, (_, i) => [Math.sin(i), Math.cos(i), i / count]);

export default async function bench() {
  const worker = new Worker(WORKER_SCRIPT);
  async function time(code, variables = {}) {
    const started = performance.now();
    const execution = await worker.call('sandbox.run', { code, variables, formulas: true });
    return { ms: performance.now() - started, execution };
  }
  console.log(`first call, with the worker's start: ${(await time('return 1')).ms.toFixed(0)} ms`);
  for (const [name, code, variables] of [
    ['an empty call', 'return 1', {}],
    ['a direction', 'return sideOf(pointIn(levelPose(p[0], subtract(p[1], p[0]), [0, 1, 0]), p[2]))', { p: points(3) }],
    ['the mean of 1,000 points', 'return mean(p)', { p: points(1000) }],
  ]) {
    const times = [];
    for (let call = 0; call < CALLS; call++) {
      const { ms, execution } = await time(code, variables);
      if ('error' in execution) throw new Error(execution.error);
      times.push(ms);
    }
    console.log(`${name}: median ${median(times).toFixed(1)} ms, 95% ${quantile(times, 0.95).toFixed(1)} ms`);
  }
  for (const [name, code] of [
    ['an endless loop', 'for (;;);'],
    ['endless allocation', 'for (let a; ; ) a = { a }'],
  ])
    console.log(`${name}: stopped after ${(await time(code)).ms.toFixed(0)} ms`);
  worker.stop();
}
