import { work } from '../evaluation/queue/worker';
import type { Answered } from '../evaluation/running/answerer';
import { brief } from '../text';
import type { HostFlags } from './flags';
import { withHost } from './host';
import { printable, printJson } from './terminal';

export interface WorkerFlags extends HostFlags {
  queue: string;
  model?: string;
  concurrency?: number;
}

const say = (line: string) => void process.stderr.write(`${printable(line)}\n`);

export async function worker(flags: WorkerFlags) {
  let answers = 0;
  function onAnswered({ outcomes }: Answered) {
    answers += outcomes.length;
    for (const { question, variant, trial, status } of outcomes)
      say(`${brief(question, 60)}, ${variant}, trial ${trial}: ${status}`);
  }
  await withHost(flags, (host, { signal }) => {
    // Naming a local model is what allows it to be loaded.
    if (flags.model !== undefined) host.models.spec(flags.model);
    const onReady = () => say('Waiting for questions. Ctrl+C stops.');
    return work(host, flags.queue, flags.concurrency, { signal, onReady, onAnswered });
  });
  if (flags.json) printJson({ answers });
}
