import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { appendFileSync, closeSync, openSync, readdirSync, readSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { failure, inputError } from '../../errors';
import type { Usage } from '../../graph/entries';
import { cannotWrite } from '../../storage/files';
import { lineOf } from '../../storage/run-writer';
import { SPENDING_FOLDER } from './folder';
import type { Caps } from './request';

export const Amount = z.object({ calls: z.number(), tokens: z.number(), dollars: z.number() });
export type Amount = z.infer<typeof Amount>;
const UNITS = Amount.keyof().options;
export const NOTHING: Amount = { calls: 0, tokens: 0, dollars: 0 };

const amountOf = ({ input, output, dollars }: Usage): Amount => ({
  calls: 1,
  tokens: input + output,
  dollars: dollars ?? 0,
});
export const plus = (a: Amount, b: Amount, times = 1): Amount => ({
  calls: a.calls + times * b.calls,
  tokens: a.tokens + times * b.tokens,
  dollars: a.dollars + times * b.dollars,
});

/**
 * What an evaluation has spent. A request is entered at its worst case before it goes out, and corrected afterwards,
 * so one that is lost to a kill or a timeout stays at its worst. Each process appends to a file of its own and then
 * reads the others', so that two never both take the last of a cap.
 */
export class Ledger {
  private readonly folder: string;
  private readonly own = `${randomUUID()}.jsonl`;
  private readonly offsets = new Map<string, number>();
  private readonly buffer = Buffer.alloc(2 ** 16);
  private total = NOTHING;
  private inFlight = 0;
  private readonly events = new EventEmitter().setMaxListeners(0);

  constructor(
    evaluation: string,
    private readonly caps: Caps,
  ) {
    this.folder = join(evaluation, SPENDING_FOLDER);
  }

  /** Waits while requests in flight may still make room. Gives the function that enters what it really cost. */
  async reserve(worst: Usage) {
    const amount = amountOf(worst);
    for (let unit = this.tryFor(amount); unit !== undefined; unit = this.tryFor(amount)) {
      if (this.inFlight === 0) throw this.reached(unit, amount);
      await once(this.events, 'settled');
    }
    this.inFlight++;
    return (usage: Usage | null) => {
      this.inFlight--;
      this.events.emit('settled');
      if (usage) this.enter(plus(amountOf(usage), amount, -1));
    };
  }

  /** Enters the amount, or gives the cap that it would pass. */
  private tryFor(amount: Amount) {
    const passed = (total: Amount) => UNITS.find((unit) => total[unit] > (this.caps[unit] ?? Infinity));
    this.readOthers();
    const before = passed(plus(this.total, amount));
    if (before) return before;
    this.enter(amount);
    this.readOthers();
    const after = passed(this.total);
    if (after) this.enter(plus(NOTHING, amount, -1));
    return after;
  }

  private enter(amount: Amount) {
    try {
      // Opened for each line, since a network file system shows others only what has been closed.
      appendFileSync(join(this.folder, this.own), lineOf(amount));
    } catch (error) {
      throw cannotWrite(this.folder, error);
    }
    this.total = plus(this.total, amount);
  }

  private readOthers() {
    if (UNITS.every((unit) => this.caps[unit] === undefined)) return;
    for (const name of readdirSync(this.folder))
      if (name !== this.own && /^[\w-]+\.jsonl$/.test(name)) this.follow(name);
  }

  private follow(name: string) {
    const file = join(this.folder, name);
    const descriptor = openSync(file, 'r');
    try {
      for (let offset = this.offsets.get(name) ?? 0; ; this.offsets.set(name, offset)) {
        const bytes = this.buffer.subarray(0, readSync(descriptor, this.buffer, { position: offset }));
        const whole = bytes.toString('latin1', 0, bytes.lastIndexOf('\n') + 1);
        if (!whole) return;
        for (const line of whole.trimEnd().split('\n')) this.total = plus(this.total, Amount.parse(JSON.parse(line)));
        offset += whole.length;
      }
    } catch {
      throw inputError(`${file} is damaged.`, 'Restore it, or delete it, which leaves its calls out of the caps.');
    } finally {
      closeSync(descriptor);
    }
  }

  private reached(unit: keyof Amount, next: Amount) {
    const shown = (amount: number) => amount.toLocaleString('en', { maximumFractionDigits: 4 });
    const need = unit === 'calls' ? '' : `, and the next call may take ${shown(next[unit])}`;
    return failure(
      `The cap on ${unit} is reached: ${shown(this.total[unit])} of ${shown(this.caps[unit] ?? 0)} are spent${need}.`,
      `Raise --cap-${unit} to go on.`,
    );
  }
}
