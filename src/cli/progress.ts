import { percentNote } from '../progress';
import type { RunHooks } from '../runs/execute';
import { brief } from '../text';
import { printable } from './terminal';

/** One line that rewrites itself on a terminal; elsewhere, a line for each new activity. */
export function progressLine() {
  const { stderr } = process;
  let last = '';
  const clear = () => {
    if (stderr.isTTY) stderr.write('\r\x1b[K');
  };
  const say = (activity: string, detail = '') => {
    clear();
    if (stderr.isTTY) stderr.write(brief(printable(activity + detail), (stderr.columns || 80) - 1));
    else if (activity !== last) stderr.write(`${printable(activity)}\n`);
    last = activity;
  };
  const hooks: RunHooks = {
    onProgress: (progress) => say(progress.message, percentNote(progress)),
    onEntry(entry) {
      if (entry.type === 'node' && entry.outcome === 'running') say(entry.summary);
      if (entry.type === 'try') say(`A try failed: ${brief(entry.try.error ?? '', 160)}`);
    },
  };
  return { hooks, say, clear };
}
