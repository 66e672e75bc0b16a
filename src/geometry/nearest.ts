import { KDTree } from 'mnemonist';
import { thinned } from '../lists';
import { distance, type WorldPoint } from './vectors';

/** Enough to find where two objects come closest. All their points then refine that pair. */
const ROUGH = 250;

/** The closest pair, one from each set. Neither may be empty. */
export function closestPair(a: readonly WorldPoint[], b: readonly WorldPoint[]): [WorldPoint, WorldPoint] {
  const tree = KDTree.from(
    thinned(b, ROUGH).map((point): [WorldPoint, number[]] => [point, point]),
    3,
  );
  const rough = thinned(a, ROUGH).map((point) => [point, tree.nearestNeighbor(point)] as const);
  let [onA, onB] = rough.reduce((best, pair) => (distance(...pair) < distance(...best) ? pair : best));
  const nearestOf = (points: readonly WorldPoint[], to: WorldPoint) =>
    points.reduce((best, point) => (distance(point, to) < distance(best, to) ? point : best));
  for (let pass = 0; pass < 2; pass++) {
    onA = nearestOf(a, onB);
    onB = nearestOf(b, onA);
  }
  return [onA, onB];
}

/** Indices of the points, in groups that steps of at most `radius` connect. */
export function connectedGroups(points: readonly WorldPoint[], radius: number) {
  const open = new Map(points.entries());
  const groups: number[][] = [];
  for (const seed of open) {
    const group = [seed];
    open.delete(seed[0]);
    for (const [, member] of group) {
      for (const other of open) if (distance(member, other[1]) <= radius && open.delete(other[0])) group.push(other);
    }
    groups.push(group.map(([index]) => index).sort((a, b) => a - b));
  }
  return groups;
}
