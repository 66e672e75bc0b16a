import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { RunOptions } from '../../agents/options';
import { findAgent } from '../../agents/registry';
import { failure, messageOf } from '../../errors';
import { costOfTries } from '../../graph/cost';
import type { BranchEntry, Result } from '../../graph/entries';
import type { History } from '../../graph/history';
import { findBranch } from '../../graph/lookup';
import { groupBy } from '../../lists';
import { execute, type RunHooks } from '../../runs/execute';
import { storeOf, type Host } from '../../runs/host';
import { admit } from '../../runs/settings';
import { isWriteFailure } from '../../storage/files';
import { Locked } from '../../storage/lock';
import { RunWriter } from '../../storage/run-writer';
import { listed } from '../../text';
import type { Question } from '../benchmark';
import type { Outcome, Variant } from '../format';
import type { Experiment } from './experiment';
import { Governor } from './governor';
import { NOTHING, plus, type Amount } from './ledger';
import { frameSource } from './media';
import { corrected, dueIn, type Correction } from './oracle';
import { isSettled, outcomeOf, unanswered } from './outcome';
import { recallFrom } from './recall';
import type { Request } from './request';
import { branchOf, earlierRun, headerOf, opening, runNameOf, variantsOf, type Unit } from './units';

export interface Answered {
  /** One for each variant, unless the work was stopped first. */
  outcomes: Outcome[];
  /** What was newly spent on it. */
  spent: Amount;
}

/** Where an evaluation's units are sent: this process, or a queue. */
export interface Workforce {
  /** How many units it takes at once. */
  readonly capacity: number;
  /** What is holding it up, if anything. */
  readonly remark: string | undefined;
  /** Set when it can do no more. */
  readonly stopped: string | undefined;
  answer(unit: Unit): Promise<Answered>;
  /** Told what the next scene is, so that the endpoint need not wait while a video is decoded. */
  expect?(question: Question): void;
  close(): Promise<void>;
}

/** Answers units in this process. A unit that was begun before goes on from its run file. */
export class Answerer implements Workforce {
  readonly capacity: number;
  readonly governor: Governor;
  private readonly host: Host;
  private readonly framesOf;
  private expected: Promise<unknown> | undefined;
  private readonly corrections: Map<string, Correction[]>;

  constructor(
    host: Host,
    private readonly experiment: Experiment,
    { concurrency, caps }: Pick<Request, 'concurrency' | 'caps'>,
    private readonly hooks: Pick<RunHooks, 'signal' | 'onProgress'>,
  ) {
    const { signal, onProgress: report } = hooks;
    this.capacity = concurrency;
    this.governor = new Governor(experiment.folder, { concurrency, caps, signal });
    this.host = { ...host, traffic: this.governor };
    this.framesOf = frameSource(experiment.manifest.frames, {
      store: storeOf(host),
      worker: host.worker,
      signal,
      report,
    });
    this.corrections = groupBy(experiment.inputs.edits, ({ question }) => question);
  }

  get remark() {
    const { width } = this.governor;
    return width < this.capacity ? `the endpoint is busy, so ${width} at a time` : undefined;
  }

  get stopped() {
    return this.governor.stop?.error.message;
  }

  async answer(unit: Unit): Promise<Answered> {
    const { experiment } = this;
    const { text: question, choices } = unit.question;
    const outcomes: Outcome[] = [];
    let opened: { writer: RunWriter; before: Amount } | undefined;
    let recall: RunHooks['recall'];
    try {
      for (const variant of variantsOf(experiment.manifest, unit)) {
        let outcome;
        try {
          admit(findAgent(unit.agent), RunOptions.parse(variant.options), { question, choices });
          const { writer } = (opened ??= await this.open(unit));
          recall ??= recallFrom([earlierRun(experiment, unit) ?? []].flat());
          const branch = branchOf(experiment.manifest, variant);
          outcome = await this.run(writer, unit, variant, branch, { ...this.hooks, recall });
        } catch (error) {
          outcome = unanswered(unit, variant, messageOf(error));
        }
        if (outcome.status === 'FAILED' && outcome.note !== undefined && isWriteFailure(outcome.note)) {
          // A full disk would fail every question after it, and the scores would count those as wrong.
          this.governor.stop ??= { by: 'disk', error: failure(outcome.note, 'The same command then goes on.') };
          break;
        }
        if (this.wasCutShort(outcome)) break;
        outcomes.push(outcome);
      }
    } finally {
      opened?.writer.close();
    }
    return { outcomes, spent: opened ? plus(spentIn(opened.writer.history), opened.before, -1) : NOTHING };
  }

  expect(question: Question) {
    // A fault is told when the question's turn comes.
    this.expected = this.framesOf(question).catch(() => undefined);
  }

  /** Or a scene that is still to be decoded would start the worker again after it was stopped. */
  async close() {
    await this.expected;
  }

  /** Such a question has not failed: it has yet to be answered. */
  private wasCutShort({ status, note = '' }: Outcome) {
    return (status === 'FAILED' && note === this.stopped) || this.hooks.signal?.aborted === true;
  }

  private async open(unit: Unit) {
    const file = join(this.experiment.folder, runNameOf(unit));
    const scene = await this.framesOf(unit.question);
    for (;;) {
      try {
        const writer = new RunWriter(file, headerOf(this.experiment, unit, scene));
        return { writer, before: spentIn(writer.history) };
      } catch (error) {
        // A worker that has lost its queue may still be at it, and what it gets need not be paid for again.
        if (!(error instanceof Locked)) throw error;
        this.hooks.onProgress?.({ message: error.message });
        await sleep(200 + 200 * Math.random(), null, { signal: this.hooks.signal });
      }
    }
  }

  /** Runs the variant's branch, and then a child of it for each node that is corrected. */
  private async run(writer: RunWriter, unit: Unit, variant: Variant, first: BranchEntry, hooks: RunHooks) {
    const { host } = this;
    const { history } = writer;
    let waiting = this.corrections.get(unit.question.id) ?? [];
    // The first variant may have been refused, and so have no branch.
    let entry = history.branches.has(first.parent ?? '') ? first : { ...first, parent: null };
    for (let step = 1; ; step++) {
      const isNew = !history.branches.has(entry.id);
      if (isNew) writer.append(...opening(this.experiment, history, entry));
      const branch = findBranch(history, entry.id);
      const isDue = () => dueIn(branch, waiting).length > 0;
      if (!isSettled(history, branch) && !isDue()) {
        if (!isNew) writer.append({ type: 'resume', branch: branch.id });
        const gate = () => {
          if (isDue()) throw new Error("It goes on in the branch with the oracle's edit.");
        };
        await execute(host, writer, branch, { ...hooks, gate });
      }
      if (!isDue() && branch.result)
        return outcomeOf(host, writer, unit, variant, branch, noting(branch.result, waiting));
      ({ entry, waiting } = corrected(host, writer, branch, waiting, step));
    }
  }
}

/** What the run's own branches have paid for. */
function spentIn({ calls, branches }: History): Amount {
  const own = [...calls.values()].flatMap(({ tries }) => tries.filter(({ branch }) => branches.has(branch)));
  const { inputTokens, outputTokens, dollars } = costOfTries(own);
  return { calls: own.length, tokens: inputTokens + outputTokens, dollars: dollars ?? 0 };
}

export const UNREACHED = 'The run never reached the edited';

function noting(result: Result, unapplied: readonly Correction[]): Result {
  if (unapplied.length === 0 || result.status === 'FAILED') return result;
  return { ...result, note: `${UNREACHED} ${listed(unapplied.map(({ node }) => node))}. ${result.note ?? ''}`.trim() };
}
