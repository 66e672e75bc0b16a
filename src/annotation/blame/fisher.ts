import { sum } from '../../lists';

/** How often an arm of an experiment ended right. */
export interface Tally {
  right: number;
  runs: number;
}

const choose = (n: number, k: number): number => (k > n ? 0 : k === 0 ? 1 : (choose(n - 1, k - 1) * n) / k);

/** Fisher's exact test, one-sided: the chance of so large a lead for `changed` if the arms were alike. */
export function fisherTest(changed: Tally, kept: Tally) {
  const right = changed.right + kept.right;
  const ways = (own: number) => choose(changed.runs, own) * choose(kept.runs, right - own);
  const asLarge = Array.from({ length: kept.right + 1 }, (_, more) => ways(changed.right + more));
  return Math.min(1, sum(asLarge) / choose(changed.runs + kept.runs, right));
}
