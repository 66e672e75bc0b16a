import { digestOf } from '../../graph/digest';
import { together } from '../../graph/graph';
import { groupBy } from '../../lists';
import type { Question } from '../benchmark';
import type { Outcome } from '../format';
import { readEvaluation, slotOf } from '../read';
import { hasFailed } from '../reports/behaviour';
import type { Answered, Workforce } from './answerer';
import type { Experiment } from './experiment';
import { mediaKey } from './media';
import { unitsOf, variantsOf, type Unit } from './units';

/**
 * The units that lack an outcome, and then those that may end better now: a stubborn failure must not keep the rest
 * from being asked. `isRecorded` tells an outcome of theirs that has not changed, so that none is written twice.
 */
export function workLeft({ folder, manifest }: Experiment, questions: readonly Question[]) {
  const known = new Map(readEvaluation(folder).outcomes.map((outcome) => [slotOf(outcome), outcome]));
  const recorded = new Map<string, string>();
  const fresh: Unit[] = [];
  const again: Unit[] = [];
  for (const unit of unitsOf(manifest, questions)) {
    const { question, trial } = unit;
    const slots = variantsOf(manifest, unit).map(({ name }) => slotOf({ question: question.id, variant: name, trial }));
    const outcomes = slots.flatMap((slot) => known.get(slot) ?? []);
    if (outcomes.some((outcome) => hasFailed(outcome) || outcome.setback !== undefined)) again.push(unit);
    else if (outcomes.length < slots.length) fresh.push(unit);
    else continue;
    for (const outcome of outcomes) recorded.set(slotOf(outcome), digestOf(outcome));
  }
  const isRecorded = (outcome: Outcome) => recorded.get(slotOf(outcome)) === digestOf(outcome);
  return { units: [...fresh, ...again], isRecorded };
}

/** Keeps the workforce full, in order, until the units end or it stops. Units in hand are always waited for. */
export async function workThrough(
  units: readonly Unit[],
  workforce: Workforce,
  signal: AbortSignal | undefined,
  onAnswered: (answered: Answered) => void,
) {
  const openers = [...groupBy(units, ({ question }) => mediaKey(question)).values()].map(([first]) => first);
  const following = new Map(openers.map((unit, index) => [unit, openers[index + 1]?.question]));
  const waiting = units.values();
  let isBroken = false;
  async function work() {
    for (const unit of waiting) {
      if (isBroken || signal?.aborted || workforce.stopped !== undefined) return;
      const answering = workforce.answer(unit);
      const next = following.get(unit);
      if (next) workforce.expect?.(next);
      onAnswered(await answering);
    }
  }
  const giveUp = (error: unknown) => {
    isBroken = true;
    throw error;
  };
  await together(Array.from({ length: workforce.capacity }, () => work().catch(giveUp)));
}
