import { cancelled, messageOf } from '../errors';
import { groupBy } from '../lists';
import { digestOf } from './digest';
import type { BranchEntry, Retake } from './entries';
import { only, together } from './graph';
import type { DerivedSpec, Draw, Effect, Graph, Member, Node } from './graph';
import { refOf, type Journal } from './history';
import { Recorder, tracking, type Placement } from './recorder';

/** A call that is about to be made. */
export interface PendingCall {
  /** The refs of its nodes, which the journal shows as running. */
  nodes: string[];
  name: string;
  paid: boolean;
  request: unknown;
  inputs: unknown[];
}

export interface ReplayHooks {
  signal?: AbortSignal | undefined;
  /** Awaited before each effect: a breakpoint waits here, and a preview throws. */
  gate?: ((call: PendingCall) => Promise<void> | void) | undefined;
  /** Asked about each unknown key. It may add the result to the journal, from another. */
  recall?: ((key: string, journal: Journal) => void) | undefined;
  /** Sees what each effect node is built from, reused ones too. */
  onInputs?: ((ref: string, inputs: unknown) => void) | undefined;
}

interface Keyed<T, In> {
  member: Member<T, In>;
  inputs: In;
  draw: Draw;
  using: unknown;
  key: string;
  place(call: string): Placement;
}

interface Known {
  value: unknown;
  call: string;
  stored: boolean;
}

/** One pass of a controller over a branch: a known key is reused, an unknown one runs its effect. */
export class Replay implements Graph {
  private readonly recorder: Recorder;
  private readonly inFlight = new Map<string, Promise<void>>();
  /** Values that were planted, or came with a setback. They hold for this pass only. */
  private readonly provisional = new Map<string, Known>();
  private readonly seen = new Set<string>();
  private readonly retakes: Retake[];

  constructor(
    private readonly journal: Journal,
    private readonly branch: BranchEntry,
    private readonly hooks: ReplayHooks = {},
  ) {
    this.recorder = new Recorder(journal, branch);
    this.retakes = structuredClone(branch.retakes);
  }

  get round() {
    return this.recorder.currentRound;
  }

  beginRound(round: number) {
    this.recorder.beginRound(round);
  }

  keep(nodes: readonly Node[]) {
    this.recorder.keep(nodes);
  }

  derive<T>(spec: DerivedSpec<T>) {
    const { built, nodes, reads } = tracking((read) => spec.compute(read));
    const { from } = spec;
    const key = digestOf([spec.id, from ? this.recorder.keyOf(from) : { value: built, round: this.round }]);
    const ran = from ? this.recorder.ran(from) : nodes.some((node) => this.recorder.ran(node, this.round));
    return (
      this.recorder.kept<T>(spec.id, key) ??
      this.recorder.finished(spec, { key, reads, from: from?.ref }, built, { ran })
    );
  }

  async call<T, In>(effect: Effect<T, In>, members: Member<T, In>[]) {
    const all = members.map((member) => this.keyed(effect, member));
    for (const { key } of all) if (!this.known(key)) this.hooks.recall?.(key, this.journal);
    const missed = all.filter(({ key }) => !this.known(key) && !this.inFlight.has(key));
    // Known members are recorded first, so that they show as kept even if the call is refused or fails.
    const reused = all.map((keyed) => this.known(keyed.key) && this.record(keyed));
    for (const batch of groupBy(missed, ({ using }) => digestOf(using)).values()) {
      const running = this.run(effect, batch);
      for (const { key } of batch) this.inFlight.set(key, running);
    }
    await together(new Set(all.flatMap(({ key }) => this.inFlight.get(key) ?? [])));
    return all.map((keyed, index) => reused[index] ?? this.record(keyed));
  }

  private keyed<T, In>(effect: Effect<T, In>, member: Member<T, In>): Keyed<T, In> {
    const { built: inputs, reads } = tracking((read) => member.inputs(read));
    const trial = this.branch.trial ?? this.journal.history.header.trial;
    const ref = refOf({ id: member.id, round: this.round });
    const attempt = member.attempt ?? 0;
    const usual = effect.request([inputs], undefined);
    const slot = digestOf([trial, member.identity ?? member.id, usual.body, attempt]);
    const { count: retake = 0, using, planted } = this.retakeOf(slot, ref, effect.paid);
    const { body, factors } = using === undefined ? usual : effect.request([inputs], using);
    const key = retake === 0 ? slot : digestOf([slot, retake, body]);
    if (planted !== undefined) this.provisional.set(key, { value: planted, call: key, stored: false });
    this.hooks.onInputs?.(ref, inputs);
    const place = (call: string) => ({
      key,
      reads,
      effect: { name: effect.name, paid: effect.paid, call, slot, attempt, retake, factors },
    });
    return { member, inputs, draw: { trial, attempt, retake }, using, key, place };
  }

  private retakeOf(slot: string, ref: string, paid: boolean): Partial<Retake> {
    // Once found, it holds for later rounds that make the same request.
    for (const retake of this.retakes) if (retake.node === ref) retake.slot ??= slot;
    const own = this.retakes.filter((retake) =>
      retake.except ? paid && !retake.except.includes(slot) : retake.slot === slot,
    );
    // A sweeping retake asks the model that was last chosen for this call.
    return { ...own.at(-1), using: own.findLast(({ except }) => !except)?.using };
  }

  private known(key: string): Known | undefined {
    const result = this.journal.history.results.get(key);
    return result ? { ...result, stored: true } : this.provisional.get(key);
  }

  private record<T, In>(keyed: Keyed<T, In>) {
    const { member, key } = keyed;
    const known = this.known(key);
    if (!known) throw new Error(`The effect gave no value for ${member.id}.`);
    const paidBy = this.journal.history.results.get(key)?.branch ?? this.branch.id;
    const ran = paidBy === this.branch.id && !this.seen.has(key);
    this.seen.add(key);
    return (
      this.recorder.kept<T>(member.id, key) ??
      this.recorder.finished(member, keyed.place(known.call), known.value as T, { ran, stored: known.stored })
    );
  }

  private async run<T, In>(effect: Effect<T, In>, batch: Keyed<T, In>[]) {
    const { journal } = this;
    const branch = this.branch.id;
    const call = digestOf(batch.map(({ key }) => key));
    const inputs = batch.map((keyed) => keyed.inputs);
    const { using } = only(batch);
    const request = effect.request(inputs, using).body;
    const mark = (error?: string) =>
      batch.map((keyed) => this.recorder.unfinished(keyed.member, keyed.place(call), keyed.member.doing, error));

    if (!journal.history.calls.has(call)) journal.append({ type: 'request', call, request });
    const nodes = mark();
    await this.hooks.gate?.({ nodes, name: effect.name, paid: effect.paid, request, inputs });
    try {
      if (this.hooks.signal?.aborted) throw cancelled();
      const started = performance.now();
      const outcome = await effect.run(inputs, {
        node: only(nodes),
        draws: batch.map(({ draw }) => draw),
        using,
        earlierTries: [...(journal.history.calls.get(call)?.tries ?? [])],
        record: (failed) => journal.append({ type: 'try', call, branch, try: failed }),
      });
      const values = Object.fromEntries(batch.map(({ key }, index) => [key, outcome.values[index]]));
      const ms = Math.round(performance.now() - started);
      journal.append({ type: 'results', call, branch, values, try: outcome.try, ms, setback: outcome.setback });
      if (outcome.setback === undefined) return;
      for (const [key, value] of Object.entries(values)) this.provisional.set(key, { value, call, stored: false });
    } catch (error) {
      mark(messageOf(error));
      throw error;
    }
  }
}
