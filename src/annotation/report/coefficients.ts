// Agreement beyond chance, for nominal values. Each is null where chance alone would agree always.
import { groupBy, sum } from '../../lists';

const countsOf = (values: readonly string[]) =>
  new Map([...groupBy(values, (value) => value)].map(([value, same]) => [value, same.length]));

/** Ordered pairs of these values that differ. */
const disagreeing = (values: readonly string[]) =>
  values.length ** 2 - sum([...countsOf(values).values()].map((count) => count ** 2));

/** For two annotators: what each gave to each unit that both labelled. */
export function cohensKappa(pairs: readonly (readonly [string, string])[]) {
  const second = countsOf(pairs.map(([, value]) => value));
  const byChance = sum(pairs.map(([value]) => second.get(value) ?? 0));
  const observed = pairs.filter(([a, b]) => a === b).length * pairs.length;
  return byChance === pairs.length ** 2 ? null : (observed - byChance) / (pairs.length ** 2 - byChance);
}

/** For any number of annotators: the values that each unit was given. A unit with fewer than two says nothing. */
export function krippendorffsAlpha(units: readonly (readonly string[])[]) {
  const pairable = units.filter((values) => values.length > 1);
  const all = pairable.flat();
  const observed = sum(pairable.map((values) => disagreeing(values) / (values.length - 1)));
  return disagreeing(all) === 0 ? null : 1 - ((all.length - 1) * observed) / disagreeing(all);
}
