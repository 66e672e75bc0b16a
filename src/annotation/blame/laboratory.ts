import pLimit from 'p-limit';
import { cancelled, failure, RetacError } from '../../errors';
import { together } from '../../graph/graph';
import { isFinished, type Branch, type History } from '../../graph/history';
import { findBranch } from '../../graph/lookup';
import { groupBy } from '../../lists';
import type { Traffic } from '../../models/traffic';
import { draftBranch, type Change } from '../../runs/change';
import { execute } from '../../runs/execute';
import type { Host } from '../../runs/host';
import type { RunWriter } from '../../storage/run-writer';
import { brief, count } from '../../text';

const AT_ONCE = 5;

const PREFIX = 'blame-';

export class BudgetSpent extends Error {}

/** Whether blame has been through the branch before, with `runs` experimental runs or more and none cut short. */
export function wasBlamed({ branches }: History, { id }: Branch, runs: number) {
  const tried = [...branches.values()].filter(
    ({ parent, experiment }) => parent === id && experiment?.startsWith(PREFIX),
  );
  const last = [...groupBy(tried, ({ experiment }) => experiment).values()].at(-1);
  return last !== undefined && last.length >= runs && last.every(isFinished);
}

/** Runs experiments on one run, as branches that are kept but never the newest. */
export class Laboratory {
  /** Model calls made so far. */
  calls = 0;
  private readonly name;
  private readonly drafting = pLimit(1);
  private readonly running = pLimit(AT_ONCE);
  private spent = false;
  private wasAnswered = false;
  private refusal: string | undefined;
  private readonly host: Host;

  constructor(
    host: Host,
    readonly writer: RunWriter,
    maxCalls: number,
    private readonly signal: AbortSignal | undefined,
  ) {
    this.name = `${PREFIX}${writer.history.branches.size}`;
    const meter: Traffic['meter'] = async (_model, _worst, send) => {
      this.spent ||= this.calls >= maxCalls;
      this.requireGoing();
      this.calls++;
      const sent = await send();
      if (sent.refusal) this.refusal = sent.refusal.detail;
      else this.wasAnswered = true;
      return sent;
    };
    this.host = { ...host, traffic: { endpoints: new Map(), meter, ended: () => undefined } };
  }

  repeat(change: Change, times: number) {
    return together(
      Array.from({ length: times }, () => this.running(() => this.run({ ...change, experiment: this.name }))),
    );
  }

  async run(change: Change) {
    const { host, writer, signal } = this;
    this.requireGoing();
    // A branch takes its id and its draw from those before it.
    const entry = await this.drafting(async () => {
      const { branch } = await draftBranch(host, writer, change, signal);
      writer.append(branch);
      return branch;
    });
    const { result } = await execute(host, writer, entry, { signal });
    this.requireGoing();
    const branch = findBranch(writer.history, entry.id);
    // A model that cannot be understood has answered wrongly. One that cannot be reached has shown nothing.
    if (result.status === 'FAILED' && !this.wasMisunderstood(branch))
      throw new RetacError('failure', result.note ?? 'An experiment failed.');
    return branch;
  }

  /** A budget that went on failed requests has shown nothing, which must not read as "no cause". */
  requireAnswers() {
    if (this.wasAnswered || this.refusal === undefined) return;
    throw failure(
      `The endpoint answered none of ${count(this.calls, 'call')} (${brief(this.refusal, 240)}).`,
      'Check that it is running, then try again.',
    );
  }

  private wasMisunderstood({ visits }: Branch) {
    const failed = [...visits.values()].filter(({ outcome }) => outcome === 'failed');
    const lastTries = failed.map(({ effect }) => this.writer.history.calls.get(effect?.call ?? '')?.tries.at(-1));
    return failed.length > 0 && lastTries.every((one) => one?.outcome === 'malformed');
  }

  private requireGoing() {
    if (this.signal?.aborted) throw cancelled();
    if (this.spent) throw new BudgetSpent('The budget of the experiment is spent.');
  }
}
