// The runs of the workspace, each read in outline and then only as far as it has grown.
import { statSync } from 'node:fs';
import { setImmediate as breathe } from 'node:timers/promises';
import { messageOf } from '../../errors';
import { viewOf, type RunView } from '../../runs/view';
import { isLocked } from '../../storage/lock';
import { RunReader } from '../../storage/run-reader';

export type Listed = { file: string; created: string } & (
  (Pick<RunView, 'question' | 'choices' | 'branch' | 'branches'> & { media: string[] }) | { fault: string }
);

export class RunList {
  private readonly known = new Map<string, { reader: RunReader; listed: Listed }>();

  /** Newest first. */
  get runs() {
    return [...this.known.values()].map(({ listed }) => listed).sort((a, b) => b.created.localeCompare(a.created));
  }

  get(file: string) {
    return this.known.get(file)?.listed;
  }

  /** Reads these files again, and forgets those that are gone. Returns whether the list differs. */
  async update(files: Iterable<string>) {
    let differs = false;
    for (const file of files) {
      const before = JSON.stringify(this.get(file));
      this.read(file);
      differs ||= JSON.stringify(this.get(file)) !== before;
      await breathe();
    }
    return differs;
  }

  private read(file: string) {
    const reader = this.known.get(file)?.reader ?? new RunReader(file, { outline: true });
    try {
      // The folder `.retac` matches the same patterns as a run.
      if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return void this.known.delete(file);
      const history = reader.read();
      const { question, choices, branch, branches } = viewOf(history, undefined, isLocked(file));
      const { created, media } = history.header;
      this.known.set(file, { reader, listed: { file, created, media, question, choices, branch, branches } });
    } catch (error) {
      this.known.set(file, { reader, listed: { file, created: '', fault: messageOf(error) } });
    }
  }
}
