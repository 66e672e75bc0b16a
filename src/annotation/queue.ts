import { messageOf } from '../errors';
import type { Branch, History } from '../graph/history';
import { findBranch } from '../graph/lookup';
import { groupBy } from '../lists';
import { readRun } from '../storage/run-reader';
import { sameAuthor } from './authors';
import { concludes } from './conclusions';
import type { EvaluatedRun } from './failures';
import type { Author, Finding, Label, Target } from './label';
import type { Labels } from './labels';
import { locate } from './locate';
import { contentOf } from './subject';

export interface QueueView {
  /** From 0. */
  position: number;
  /** For each failure, whether the annotator has said where it began, or that they are unsure. */
  done: boolean[];
  variant: string;
  trial: number;
  canUndo: boolean;
  /** Why some failures were left out. */
  skipped: string[];
}

interface Step {
  failure: EvaluatedRun;
  added: Label;
  replaced: Label[];
}

/** One annotator's way through some failures. Progress is only ever read from the labels, so it resumes anywhere. */
export class Queue {
  private readonly done = new Set<EvaluatedRun>();
  private readonly steps: Step[] = [];
  private readonly skipped: string[] = [];
  private position = 0;

  constructor(
    private readonly failures: EvaluatedRun[],
    private readonly labels: Labels,
    private readonly author: Author,
    private readonly read: (file: string) => History = readRun,
  ) {
    const mine = labels.all().labels.filter((label) => sameAuthor(label, author) && concludes(label));
    const byRun = groupBy(mine, ({ subject }) => subject.run);
    for (const [run, variants] of locate(failures, mine)) {
      for (const failure of variants) {
        // Whether a label from another branch holds here too, only the run can tell.
        if (byRun.get(run)?.some(({ context }) => context.branch === failure.branch)) this.done.add(failure);
        else this.look(failure);
      }
    }
    this.settle(this.nextOpen(-1) ?? 0);
  }

  /** Undefined if no run could be read. */
  get current() {
    return this.failures[this.position];
  }

  /** The one that the next label leads to. */
  get upcoming() {
    return this.failures[this.nextOpen(this.position) ?? -1];
  }

  view(): QueueView {
    const { failures, position, current, steps, skipped } = this;
    if (current) this.look(current);
    const done = failures.map((failure) => this.done.has(failure));
    const { variant = '', trial = 0 } = current ?? {};
    return { position, done, variant, trial, canUndo: steps.length > 0, skipped };
  }

  /** Says where the current failure began, in place of what the annotator said before, and goes on to an open one. */
  conclude(target: Target, finding: Finding) {
    const failure = this.current;
    if (!failure) return;
    const run = this.open(failure);
    const before = this.mineOn(run);
    const added = this.labels.add(this.author, { ...run, ...target }, finding, before.filter(concludes));
    const replaced = before.filter(
      (label) => concludes(label) || contentOf(label.subject) === contentOf(added.subject),
    );
    this.steps.push({ failure, added, replaced });
    this.done.add(failure);
    this.settle(this.nextOpen(this.position) ?? this.position);
  }

  undo() {
    const step = this.steps.at(-1);
    if (!step) return;
    this.labels.withdraw(this.author, step.added);
    for (const label of step.replaced) this.labels.restore(label);
    this.steps.pop();
    this.settle(Math.max(0, this.failures.indexOf(step.failure)));
  }

  move(by: number) {
    this.settle(Math.min(Math.max(this.position + by, 0), this.failures.length - 1));
  }

  private nextOpen(from: number) {
    const open = this.failures.flatMap((failure, index) => (this.done.has(failure) || index === from ? [] : index));
    return open.find((index) => index > from) ?? open[0];
  }

  /** A run that is gone or damaged must not hold up the rest. */
  private settle(position: number) {
    this.position = position;
    for (let failure = this.current; failure; failure = this.current) {
      const error = this.look(failure);
      if (error === undefined) return;
      this.skipped.push(error);
      this.failures.splice(this.position, 1);
      this.position = this.nextOpen(this.position - 1) ?? 0;
    }
  }

  /** Notes whether it is done. Gives the reason if its run cannot be read. */
  private look(failure: EvaluatedRun) {
    let run;
    try {
      run = this.open(failure);
    } catch (error) {
      return messageOf(error);
    }
    this.done[this.mineOn(run).some(concludes) ? 'add' : 'delete'](failure);
    return undefined;
  }

  private open({ file, branch }: EvaluatedRun) {
    const history = this.read(file);
    return { history, branch: findBranch(history, branch) };
  }

  private mineOn({ history, branch }: { history: History; branch: Branch }) {
    return this.labels.on(history, branch).filter((label) => label.target && sameAuthor(label, this.author));
  }
}
