import { groupBy, sum } from '../lists';
import type { Try } from './entries';
import type { Branch, History } from './history';

export interface Cost {
  /** Requests to a model, failed ones and retries too. */
  calls: number;
  inputTokens: number;
  cachedTokens: number;
  outputTokens: number;
  /** Calls whose tokens nobody reported: the figures above are then a floor. */
  unknown: number;
  /** Null unless the model's profile has prices. */
  dollars: number | null;
  ms: number;
}

export function costOfTries(tries: readonly Try[]): Cost {
  const usages = tries.flatMap(({ usage }) => usage ?? []);
  const dollars = usages.flatMap((usage) => usage.dollars ?? []);
  return {
    calls: tries.length,
    inputTokens: sum(usages.map(({ input }) => input)),
    cachedTokens: sum(usages.map(({ cached }) => cached)),
    outputTokens: sum(usages.map(({ output }) => output)),
    unknown: tries.length - usages.length,
    dollars: dollars.length > 0 ? sum(dollars) : null,
    ms: sum(tries.map(({ ms }) => ms)),
  };
}

/** `total` is what the branch's result would cost from nothing; `new` is what the branch spent. */
export function costOf(history: History, branch: Branch) {
  const paid = [...branch.visits.values()].filter(({ effect }) => effect?.paid);
  const firstOfKey = [...groupBy(paid, ({ key }) => key).values()].flatMap((same) => same.slice(0, 1));
  // From nothing, a stage's criteria travel in one call, even if they were gathered here from several.
  const total = [...groupBy(firstOfKey, ({ parent, ref }) => parent ?? ref).values()].flatMap((group) => {
    const { effect } = group.find(({ outcome }) => outcome !== 'reused') ?? group[0] ?? {};
    return (effect && history.calls.get(effect.call)?.tries) ?? [];
  });
  const spent = [...history.calls.values()].flatMap(({ tries }) => tries.filter((one) => one.branch === branch.id));
  return { total: costOfTries(total), new: costOfTries(spent) };
}
