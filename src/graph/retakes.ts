import type { Retake } from './entries';
import type { Branch, History } from './history';

/** A branch's retakes for its children: each that it reached is tied to the request that it found there. */
export const settledRetakes = ({ retakes, visits }: Branch): Retake[] =>
  retakes.map((retake) => ({ ...retake, slot: retake.slot ?? visits.get(retake.node)?.effect?.slot }));

/** Counted over the whole file, or a retake from an older branch would find another's reply. */
export const nextRetakeCount = ({ branches }: History) =>
  [...branches.values()].flatMap(({ retakes }) => retakes).reduce((most, { count }) => Math.max(most, count), 0) + 1;
