import type { Visit } from '../../graph/history';
import type { Breakpoints, Hit } from './breakpoints';
import type { Course } from './course';
import { lineFor } from './narration';
import { hasValue, isPending, type Place } from './places';

export interface Stop {
  reason: 'entry' | 'step' | 'pause' | 'goto' | 'restart';
  /** The breakpoints that apply here, which outrank the reason. */
  hits: Hit[];
}

/** Whether a step that set out from `from` ends at `to`. */
const GOALS = {
  continue: () => false,
  over: (from, to) => to.depth <= from.depth,
  into: () => true,
  // Out of a node's parts, or else out of the stage.
  out: (from, to) =>
    from.depth > 0 ? to.depth < from.depth : to.depth === 0 && (to.stage !== from.stage || to.round !== from.round),
} satisfies Record<string, (from: Place, to: Place) => boolean>;

export type Motion = keyof typeof GOALS;

/** `trace` repeats what the run shows; the others are said nowhere else. */
export type Output = 'trace' | 'notice' | 'fault';

interface Owner {
  print(text: string, kind: Output): void;
  onCall(call: Visit): void;
  /** Asked after each call: whether to stop there, or to give up. */
  interruption(): 'pause' | 'abandon' | undefined;
}

const plain = (reason: Stop['reason']): Stop => ({ reason, hits: [] });

/** A position in a branch. Moving it calls nothing until it passes a call that a live run holds. */
export class Cursor {
  private key = '';

  constructor(
    private readonly course: Course,
    private readonly breakpoints: Pick<Breakpoints, 'hitsAt'>,
    private readonly owner: Owner,
  ) {}

  get place() {
    const { places } = this.course.walk;
    const place = places.find(({ key }) => key === this.key) ?? places[0];
    if (!place) throw new Error('The branch has no nodes.');
    return place;
  }

  /** A criterion has nothing of its own to show before its stage's call is made. */
  jump(place: Place) {
    this.key = (place.within && isPending(place.within) ? place.within : place).key;
  }

  /** Keeps its place on a branch that was forked from `old`, unless that differs earlier. Says whether it did. */
  carryOver(old: readonly Place[]) {
    const keys = new Map(old.map(({ key, visit }) => [key, visit?.key]));
    const own = this.key || old[0]?.key;
    const differs = (place: Place) => !hasValue(place) || place.visit?.key !== keys.get(place.key);
    this.key = this.course.walk.places.find((place) => place.key === own || differs(place))?.key ?? '';
    return this.key === own;
  }

  /** Gives no stop if the run ends first. */
  async forward(motion: Motion) {
    const from = this.place;
    for (;;) {
      if (this.course.holds(this.place)) {
        const stop = await this.makeCall();
        if (stop || this.owner.interruption() === 'abandon') return stop;
        // With no parts to go into, there is still the reply to see.
        if (motion === 'into' && this.course.after(this.place)?.within?.key !== from.key) return plain('step');
      }
      const next = this.course.after(this.place);
      if (!next) return undefined;
      this.key = next.key;
      const stop = this.arrive(GOALS[motion](from, next) && 'step');
      if (stop) return stop;
    }
  }

  backward(motion: 'continue' | 'over') {
    const { walk } = this.course;
    const from = this.place;
    for (const place of walk.places.slice(0, walk.places.indexOf(from)).reverse()) {
      this.key = place.key;
      if (GOALS[motion](from, place)) return plain('step');
      const hits = motion === 'continue' ? this.breakpoints.hitsAt(walk, place) : [];
      if (hits.some(({ effect }) => effect !== 'log')) return this.stopFor(hits, false);
    }
    return plain('entry');
  }

  /** Makes the call that is held here. Breakpoints that applied before it do not apply again to its result. */
  async makeCall() {
    const { place, course, owner } = this;
    const before = this.breakpoints.hitsAt(course.walk, place).map(({ breakpoint }) => breakpoint);
    if (place.calls[0]) owner.onCall(place.calls[0]);
    await course.make(place);
    if (owner.interruption() === 'abandon') return undefined;
    return this.arrive(false, ({ breakpoint }) => !before.includes(breakpoint));
  }

  /** Prints what is here, and stops if there is a reason to. */
  arrive(reason: Stop['reason'] | false, isNew: (hit: Hit) => boolean = () => true) {
    const { place, course, owner } = this;
    const line = lineFor(course.walk, place);
    if (line !== undefined) owner.print(line, 'trace');
    const hits = this.breakpoints.hitsAt(course.walk, place).filter(isNew);
    return this.stopFor(hits, owner.interruption() === 'pause' ? 'pause' : reason);
  }

  private stopFor(hits: Hit[], reason: Stop['reason'] | false): Stop | undefined {
    for (const { effect, text } of hits) {
      if (effect === 'log') this.owner.print(text, 'notice');
      if (effect === 'fault') this.owner.print(`A breakpoint at ${this.place.ref} is wrong. ${text}`, 'fault');
    }
    const stopping = hits.filter(({ effect }) => effect !== 'log');
    return stopping.length > 0 || reason ? { reason: reason || 'step', hits: stopping } : undefined;
  }
}
