import { inputError, messageOf } from '../../errors';
import type { Walk } from './course';
import { compile } from './expression';
import { Outlook } from './outlook';
import { isPending, type Place } from './places';
import type { Trigger } from './triggers';

export interface Terms {
  condition?: string | undefined;
  /** `3`, `>= 3` or `% 2`. Hits are counted from the start of the branch, so they hold in both directions. */
  hitCondition?: string | undefined;
  /** Printed instead of stopping, with each `{expression}` filled in. */
  logMessage?: string | undefined;
}

export interface Hit {
  breakpoint: Breakpoint;
  text: string;
  /** `fault`: its terms could not be worked out, which stops the run rather than pass unnoticed. */
  effect: 'stop' | 'log' | 'fault';
}

const COUNTS: Record<string, (hits: number, wanted: number) => boolean> = {
  '': (hits, wanted) => hits === wanted,
  '>': (hits, wanted) => hits > wanted,
  '>=': (hits, wanted) => hits >= wanted,
  '<': (hits, wanted) => hits < wanted,
  '<=': (hits, wanted) => hits <= wanted,
  '%': (hits, wanted) => hits % wanted === 0,
};

function compileCount(text: string) {
  const [, sign = '', wanted] = /^(?:=*|([<>]=?|%))\s*([1-9]\d*)$/.exec(text.trim()) ?? [];
  const holds = COUNTS[sign];
  if (!holds || !wanted) throw inputError(`"${text}" is not a hit count.`, 'Write it like 3, >= 3 or % 2.');
  return (hits: number) => holds(hits, Number(wanted));
}

function compileMessage(text: string) {
  const parts = text.split(/\{([^{}]+)\}/).map((part, index) => (index % 2 === 0 ? part : compile(part)));
  const spell = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value));
  return (outlook: Outlook) =>
    parts.map((part) => (typeof part === 'string' ? part : spell(part(outlook).value))).join('');
}

export class Breakpoint {
  private readonly condition;
  private readonly count;
  private readonly message;
  /** What is wrong with its terms. */
  readonly fault: string | undefined;

  constructor(
    readonly id: number,
    readonly trigger: Trigger,
    { condition, hitCondition, logMessage }: Terms,
  ) {
    try {
      this.condition = condition?.trim() ? compile(condition) : undefined;
      this.count = hitCondition?.trim() ? compileCount(hitCondition) : undefined;
      this.message = logMessage ? compileMessage(logMessage) : undefined;
    } catch (error) {
      this.fault = messageOf(error);
    }
  }

  hitAt(walk: Walk, place: Place): Hit | undefined {
    const hit = (effect: Hit['effect'], text: string) => ({ breakpoint: this, effect, text });
    const outlook = () => new Outlook(walk, place);
    const text = this.trigger.test(place, outlook);
    if (text === undefined) return undefined;
    if (this.fault !== undefined) return hit('fault', this.fault);
    try {
      if (!this.holds(outlook)) return undefined;
      if (this.count && !this.count(this.hitsBefore(walk, place) + 1)) return undefined;
      return this.message ? hit('log', this.message(outlook())) : hit('stop', text);
    } catch (error) {
      // It may be about the reply, so it is tried again once there is one.
      return isPending(place) ? undefined : hit('fault', messageOf(error));
    }
  }

  private holds(outlook: () => Outlook) {
    return !this.condition || Boolean(this.condition(outlook()).value);
  }

  private hitsBefore(walk: Walk, { key }: Place) {
    const index = walk.places.findIndex((place) => place.key === key);
    return walk.places.slice(0, index).filter((place) => {
      const outlook = () => new Outlook(walk, place);
      try {
        return this.trigger.test(place, outlook) !== undefined && this.holds(outlook);
      } catch {
        // Reported when the cursor was there.
        return false;
      }
    }).length;
  }
}

export class Breakpoints {
  private readonly groups = new Map<string, Breakpoint[]>();
  private made = 0;

  get all() {
    return [...this.groups.values()].flat();
  }

  /** Replaces the breakpoints of a group, such as those in one file. */
  set(group: string, wanted: readonly (Terms & { trigger: Trigger })[]) {
    const breakpoints = wanted.map(({ trigger, ...terms }) => new Breakpoint(++this.made, trigger, terms));
    this.groups.set(group, breakpoints);
    return breakpoints;
  }

  hitsAt(walk: Walk, place: Place) {
    return this.all.flatMap((breakpoint) => breakpoint.hitAt(walk, place) ?? []);
  }
}
