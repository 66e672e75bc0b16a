// From what single frames show of objects, to the objects.
import { median } from 'simple-statistics';
import { sum } from '../lists';
import { axesAt, boundsAlong, boxBetween, perAxis, separation, type OrientedBox } from './boxes';
import type { Vec3 } from './space';
import { distance, norm, radians } from './vectors';

export interface Sighting {
  box: OrientedBox;
  frame: number | undefined;
  /** The frame's edge cut it. */
  partial: boolean;
  /** A person drew it. */
  isSure: boolean;
}

/** Of the smaller sighting's longest side: how far depth and pose may have misplaced it. */
const MARGIN = 0.15;
/** Whole views of one object overlap well, where its neighbour only touches it. Parts of one may only touch. */
const [WHOLE_APART, PART_APART] = [0.75, 1];

/**
 * Groups sightings of one kind of object, the best matches first. Two boxes in one frame are two objects. Without a
 * `radius` between centres, sightings match by overlap, which needs no scale.
 */
export function groupSightings<S extends Sighting>(sightings: readonly S[], radius?: number): S[][] {
  const apart = ({ box: a, partial }: S, { box: b, partial: alsoPartial }: S) => {
    const between = distance(a.center, b.center);
    if (radius !== undefined) return between / radius;
    if (between > norm(a.extent) + norm(b.extent)) return Infinity;
    const margin = MARGIN * Math.min(Math.max(...a.extent), Math.max(...b.extent));
    return separation(a, b, margin) / (partial || alsoPartial ? PART_APART : WHOLE_APART);
  };
  const links = sightings
    .flatMap((a, at) => sightings.slice(0, at).map((b) => ({ a, b, apart: apart(a, b) })))
    .filter((link) => link.apart <= 1)
    .sort((one, other) => one.apart - other.apart);

  // What no frame saw was given as an object of its own, unless a radius asks for it to be merged.
  const areTwo = (a: S, b: S) =>
    a.frame === undefined || b.frame === undefined ? radius === undefined : a.frame === b.frame;
  const groupOf = new Map(sightings.map((sighting) => [sighting, [sighting]]));
  for (const { a, b } of links) {
    const [one = [], other = []] = [groupOf.get(a), groupOf.get(b)];
    if (one === other || one.some((seen) => other.some((also) => areTwo(seen, also)))) continue;
    one.push(...other);
    for (const sighting of other) groupOf.set(sighting, one);
  }
  return [...new Set(groupOf.values())];
}

const wholeOrAll = <S extends Sighting>(group: readonly S[]) =>
  group.some(({ partial }) => !partial) ? group.filter(({ partial }) => !partial) : group;

/** The sighting of middling size, moved to the middle of them all. For when there are no points to go by. */
export function typicalOf<S extends Sighting>(group: readonly S[]) {
  const views = wholeOrAll(group).toSorted((a, b) => norm(a.box.extent) - norm(b.box.extent));
  const center = perAxis((axis) => median(views.map(({ box }) => box.center[axis])));
  return { typical: views[Math.floor(views.length / 2)] as S, center };
}

/**
 * The upright box around the points of several sightings. Each shows some sides only, so each face lies where the
 * farthest put it; but the more views there are, the more of them must agree, since one may hold background.
 */
export function boxAround(group: readonly (Sighting & { points: readonly Vec3[]; yaw: number })[], up: Vec3) {
  const doubted = Math.floor(sum(group.map(({ partial }) => (partial ? 0.5 : 1))) / 3.5);
  // The yaw that most views come near, where a quarter turn makes no difference.
  const yaws = group.map(({ yaw }) => yaw);
  const accord = yaws.map((yaw) => sum(yaws.map((other) => Math.cos(radians(2 * (yaw - other))) ** 16)));
  const yaw = yaws[accord.indexOf(Math.max(...accord))] ?? 0;
  const axes = axesAt(yaw, up);
  const bounds = group.map(({ points }) => boundsAlong(axes, points));
  const farthest = (side: 'low' | 'high', sign: number) =>
    perAxis((axis) => {
      const reaches = bounds.map((one) => sign * one[side][axis]);
      const agreed = reaches.toSorted((a, b) => b - a)[doubted] ?? NaN;
      return sign * Math.max(agreed, ...reaches.filter((_, at) => group[at]?.isSure));
    });
  const [low, high] = [farthest('low', -1), farthest('high', 1)];
  const { center, extent } = boxBetween(axes, { low, high });
  const [length, width, height] = extent;
  return length >= width
    ? { center, extent, yaw }
    : { center, extent: [width, length, height] satisfies Vec3, yaw: (yaw + 90) % 180 };
}
