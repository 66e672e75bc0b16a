// What can be shown of a run while its frames are sampled. None of it is recorded.
import { setTimeout as sleep } from 'node:timers/promises';
import { Frame } from '../frame';
import type { BranchEntry, Header } from '../graph/entries';
import { History } from '../graph/history';
import { namesIn } from '../operations/detection/coco';
import { objectDetection } from '../operations/detection/operation';
import type { Detection } from '../operations/detection/record';
import { detectorRole } from '../operations/model-detection';
import type { Progress } from '../worker/api';
import { agentOf } from './agent';
import { optionsOf, sceneOf, type RunHooks } from './execute';
import type { Host } from './host';
import { readyDetr } from './prepare';

export interface Prelude {
  /** With the frames so far, and a branch that has no node. */
  history: History;
  progress: Progress;
  /** Of the objects that the question names, in some of the frames, the latest first. */
  boxes: Detection[];
}

const Sampled = Frame.omit({ id: true });
type Sampled = Omit<Frame, 'id'>;

const SHOW_EVERY_MS = 200;
/** Once there is a box to show, the detector rests this many times as long as it worked, so that sampling goes on. */
const REST = 4;
const EAGER_LOOKS = 3;

/** Streams frames into the detector as they are sampled. What it finds is cached, so the run does not search them again. */
export class PreludeStream {
  private readonly sampled: Sampled[] = [];
  private readonly seen = new Map<Sampled, Detection[]>();
  private progress: Progress | undefined;
  private timer: NodeJS.Timeout | undefined;
  private isOver = false;

  constructor(
    private readonly host: Host,
    private readonly run: { file: string; header: Header; branch: BranchEntry },
    private readonly hooks: RunHooks,
  ) {}

  /** Takes the sampler's progress. */
  report({ partial, ...progress }: Progress) {
    const frame = Sampled.safeParse(partial).data;
    const isFirst = this.progress === undefined;
    this.progress = progress;
    // The run meets any fault of the detector again, and reports it.
    if (frame && this.sampled.push(frame) === 1) this.look().catch(() => undefined);
    if (isFirst) this.show();
    else this.timer ??= setTimeout(() => this.show(), SHOW_EVERY_MS);
  }

  end() {
    this.isOver = true;
    clearTimeout(this.timer);
  }

  private historyOf(frames: Frame[]) {
    const { header, branch } = this.run;
    const history = new History({ ...header, sampling: { ...header.sampling, frames } });
    history.apply(branch);
    return history;
  }

  private show() {
    const { progress } = this;
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.isOver || !progress) return;
    // Frames come in any order, so their numbers are not final.
    const ids = new Map(this.sampled.toSorted((a, b) => a.sourceIndex - b.sourceIndex).map((one, at) => [one, at + 1]));
    const frames = [...ids].map(([one, id]) => ({ ...one, id }));
    const boxes = [...this.seen]
      .reverse()
      .flatMap(([one, found]) => found.map((box) => ({ ...box, frame_id: ids.get(one) ?? 1 })));
    this.hooks.onPrelude?.(this.run.file, { history: this.historyOf(frames), progress, boxes });
  }

  private async look() {
    const { host, run, hooks } = this;
    const { header, branch } = run;
    const options = optionsOf(branch);
    const detects = agentOf(header).roles.includes(detectorRole);
    const objects = namesIn([header.question, ...header.choices]);
    if (!detects || host.tools || objects.length === 0 || !(await readyDetr(host, options, hooks.signal))) return;
    for (let next = this.sampled[0]; next && !this.isOver; next = this.sampled.at(-1)) {
      const started = performance.now();
      if (!this.seen.has(next)) {
        const scene = sceneOf(host, run.file, this.historyOf([{ ...next, id: 1 }]), options, { signal: hooks.signal });
        const { record } = await objectDetection.run({ objects }, scene);
        if ('error' in record) return;
        this.seen.set(next, record.detections);
        this.show();
      }
      const isEager = this.seen.size < EAGER_LOOKS && [...this.seen.values()].flat().length === 0;
      await sleep(10 + (isEager ? 0 : REST * (performance.now() - started)), null, { ref: false });
    }
  }
}
