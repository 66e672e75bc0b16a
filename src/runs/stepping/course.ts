import { resolve } from 'node:path';
import { cancelled, inputError } from '../../errors';
import type { Branch, History } from '../../graph/history';
import { findBranch } from '../../graph/lookup';
import { RunReader } from '../../storage/run-reader';
import { draftBranch, type Change } from '../change';
import type { RunHooks } from '../execute';
import { previewChange, previewDraft } from '../preview';
import { recompute } from '../recompute';
import { startRun } from '../start';
import { closingTools } from '../tools';
import { LivePass, type Job, type Workplace } from './live-pass';
import { placesOf, type Place } from './places';
import type { Target } from './target';

/** A branch as it stood when it was last read. */
export interface Walk {
  file: string;
  history: History;
  branch: Branch;
  places: Place[];
}

/** The branch that a debugger is on: read from its file, and extended by a live pass if it has one. */
export class Course {
  private reader: RunReader | undefined;
  private current: Walk | undefined;
  private pass: LivePass | undefined;
  private closed = false;

  constructor(
    private readonly workplace: Workplace,
    private readonly listener: Pick<RunHooks, 'onProgress'> & { onCancel(): void },
  ) {}

  get walk() {
    if (!this.current) throw inputError('The run has not begun.', 'Wait for the debugger to stop.');
    return this.current;
  }

  get hasBegun() {
    return this.current !== undefined;
  }

  get isLive() {
    return this.pass?.ended === false;
  }

  get host() {
    return this.workplace.hostFor(this.walk.file);
  }

  async open(target: Target) {
    if (target.kind === 'question') {
      const { asking } = target;
      const path = asking.out ?? asking.media[0] ?? '';
      return this.launch(path, (host, hooks) => startRun(host, asking, hooks), target.noDebug);
    }
    this.read(target.run, target.branch);
    if (target.kind === 'saved') return;
    const change = { branch: this.walk.branch.id, options: target.options, prompts: 'today' as const };
    const { host, walk } = this;
    const draft = await closingTools(host, draftBranch(host, walk, change));
    // A branch that would come out the same is walked, not copied.
    if (draft.unchanged && !draft.resumes && (await previewDraft(host, walk, draft)).result) return;
    await this.fork(change, target.noDebug);
  }

  preview(change: Change) {
    return previewChange(this.host, this.walk, { ...change, branch: this.walk.branch.id });
  }

  /** Goes over to a new branch, live. The one that it leaves can be resumed. */
  async fork(change: Change, free = false) {
    const { file, branch } = this.walk;
    // A change that is refused must not cost the live pass.
    if (this.isLive) await this.preview(change);
    await this.stopPass();
    await this.launch(file, (host, hooks) => recompute(host, file, { ...change, branch: branch.id }, hooks), free);
  }

  holds({ calls }: Place) {
    return this.pass?.holds(calls) ?? false;
  }

  async make({ calls }: Place) {
    await this.pass?.make(calls);
    this.read();
  }

  /** Steps that run together can be taken out of turn, so the next place may be a call that was passed over. */
  after({ key }: Place) {
    const { places } = this.walk;
    return places[places.findIndex((place) => place.key === key) + 1] ?? places.find((place) => this.holds(place));
  }

  read(file = this.walk.file, branchId = file === this.current?.file ? this.current.branch.id : undefined) {
    if (this.reader?.file !== resolve(file)) this.reader = new RunReader(resolve(file));
    const history = this.reader.read();
    const branch = findBranch(history, branchId);
    this.current = { file: this.reader.file, history, branch, places: placesOf(branch, !this.isLive) };
  }

  async stopPass() {
    if (!this.isLive) return;
    await this.pass?.stop();
    this.read();
  }

  async close() {
    this.closed = true;
    await this.pass?.stop();
  }

  private async launch(path: string, job: Job, free: boolean) {
    if (this.closed) throw cancelled();
    this.pass = new LivePass(this.workplace, path, job, { ...this.listener, free });
    const { file, branch } = await this.pass.started();
    this.read(file, branch);
  }
}
