import { readFileSync } from 'node:fs';

/** The sum of the peaks of a process and its children, in bytes. Linux only. */
export async function peakOf(running) {
  const peaks = new Map();
  const sample = (pid) => {
    try {
      peaks.set(pid, 1024 * /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]);
      readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean).forEach(sample);
    } catch {
      // It has just ended.
    }
  };
  const timer = setInterval(sample, 50, running.child.pid);
  await running.finally(() => clearInterval(timer));
  return [...peaks.values()].reduce((total, peak) => total + peak);
}
