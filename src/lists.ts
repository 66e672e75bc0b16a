/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key) {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Without repeats, by JSON content, in first-seen order. */
export const unique = <T>(items: readonly T[]) => [
  ...new Map(items.map((item) => [JSON.stringify(item), item])).values(),
];

export const sum = (numbers: readonly number[]) => numbers.reduce((total, number) => total + number, 0);

/** Indexes by the benchmarks' rule: the first, the last, and even steps between them, rounded down. */
export function evenlySpaced(length: number, count: number) {
  const taken = Math.min(length, count);
  return Array.from({ length: taken }, (_, i) => (i === 0 ? 0 : Math.floor((i * (length - 1)) / (taken - 1))));
}

/** No more than `most` of the items, evenly spread. */
export const thinned = <T>(items: readonly T[], most: number): readonly T[] =>
  items.length <= most ? items : evenlySpaced(items.length, most).map((index) => items[index] as T);
