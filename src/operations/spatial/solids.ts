// Objects in 3D as records hold them, and how one frame's locations become objects.
import * as z from 'zod';
import { FrameId } from '../../frame';
import { axesAt, indicesIn, shareWithin, type OrientedBox } from '../../geometry/boxes';
import type { Cloud } from '../../geometry/cloud';
import { boxAround, groupSightings, typicalOf } from '../../geometry/sightings';
import { Vec3, type Space } from '../../geometry/space';
import { distance, dot, norm, pointAt, WORLD_AXES } from '../../geometry/vectors';
import type { Shape } from '../../graph/figures';
import { groupBy, thinned, unique } from '../../lists';
import { upIn, type Surroundings } from './define';

const Size = z.number().nonnegative();

const Axes = z
  .tuple([Vec3, Vec3, Vec3])
  .refine(
    (axes) => axes.every((a) => axes.every((b) => Math.abs(dot(a, b) - (a === b ? 1 : 0)) < 0.02)),
    'expected three unit vectors at right angles',
  );

/** With `yaw` it is upright: `extent` is length, width and height. Without that or `axes`, it is along x, y and z. */
const Boxed = z.object({ center: Vec3, extent: z.tuple([Size, Size, Size]), yaw: z.number().optional() });

const seen = {
  score: z.number().optional(),
  /** No frame showed it whole. */
  partial: z.boolean().optional(),
  /** A user drew or moved a box of it. */
  by_user: z.boolean().optional(),
};

export const Location = z.object({ object: z.string(), frame_id: FrameId, ...Boxed.shape, ...seen });
export type Location = z.infer<typeof Location>;

/** `frame_ids` has the best view first. */
export const Instance = z.object({
  object: z.string(),
  frame_ids: z.array(FrameId),
  ...Boxed.shape,
  axes: Axes.optional(),
  ...seen,
});
export type Instance = z.infer<typeof Instance>;

/** A location, an instance, or a box that was given. */
export const Solid = Instance.extend({
  object: z.string().default('object'),
  frame_id: FrameId.optional(),
  frame_ids: z.array(FrameId).default([]),
  extent: Boxed.shape.extent.default([0, 0, 0]),
});
export type Solid = z.infer<typeof Solid>;

export const Missing = z.object({ object: z.string(), reason: z.string() });

export const Unplaced = Missing.extend({ frame_ids: z.array(FrameId) });

export function boxOf(
  { center, extent, yaw, axes }: Omit<Instance, 'object' | 'frame_ids'>,
  space: Space,
): OrientedBox {
  const up = upIn(space);
  return { center, extent, axes: axes ?? (up && yaw !== undefined ? axesAt(yaw, up) : WORLD_AXES) };
}

const framesOf = ({ frame_id, frame_ids = [] }: { frame_id?: number | undefined; frame_ids?: number[] }) =>
  frame_id === undefined ? frame_ids : [frame_id];

export function boxShape(solid: Location | Instance, space: Space, label?: string): Shape {
  const { center, extent, axes } = boxOf(solid, space);
  return { kind: 'box', center, size: extent, axes, label, object: solid.object, frames: framesOf(solid) };
}

/**
 * About `most` of an object's points. They are not stored: they are those in its box, in the frames that saw it, and so
 * they follow an edit.
 */
export function pointsOf(solid: Solid | Instance, space: Space, cloud: Cloud | undefined, most: number) {
  if (!cloud?.dense) return [];
  const [box, frames] = [boxOf(solid, space), framesOf(solid)];
  const views = cloud.frames.filter(({ frame }) => frames.includes(frame));
  return ([] as Vec3[]).concat(
    ...views.map(({ positions }) =>
      thinned(indicesIn(box, positions), Math.ceil(most / views.length)).map((at) => pointAt(positions, at)),
    ),
  );
}

/** The distinct objects, each name's best seen first. What is no single frame's location stays as it is. */
export async function instancesOf(solids: readonly Solid[], { space, cloud }: Surroundings, radius?: number) {
  const up = upIn(space);
  const scene = solids.some(({ frame_id }) => frame_id !== undefined) ? await cloud() : undefined;
  const sightingOf = (solid: Solid) => ({
    solid,
    box: boxOf(solid, space),
    frame: solid.frame_id,
    partial: solid.partial ?? false,
    isSure: solid.by_user ?? false,
  });

  function merged(group: ReturnType<typeof sightingOf>[]): Instance {
    // Otherwise the other frames would outvote a correction, and nothing would follow it.
    const corrected = group.filter(({ isSure, partial }) => isSure && !partial);
    const basis = corrected.length > 0 ? corrected : group;
    const { typical, center } = typicalOf(basis);
    const { object, extent, yaw, axes } = typical.solid;
    const viewOf = (one: typeof typical) => ({
      ...one,
      yaw: one.solid.yaw ?? 0,
      points: pointsOf(one.solid, space, scene, 600),
    });
    const views = basis.length > 1 ? basis.map(viewOf) : [];
    const filled = views.filter(({ points }) => points.length > 0);
    const box = up && filled.length > 0 ? boxAround(filled, up) : undefined;
    const best = group
      .map(({ solid }) => solid)
      .sort((a, b) => Number(a.partial ?? 0) - Number(b.partial ?? 0) || (b.score ?? 0) - (a.score ?? 0));
    const scores = best.flatMap(({ score }) => score ?? []);
    return {
      object,
      frame_ids: unique(best.flatMap(framesOf)),
      ...(box ?? { center, extent, yaw, axes }),
      score: scores.length > 0 ? Math.max(...scores) : undefined,
      partial: best[0]?.partial,
      by_user: best.find(({ by_user }) => by_user)?.by_user,
    };
  }

  // A detector often draws a second box, around a part of an object. Two objects cannot fill one place.
  function isPartOf(part: Instance, whole: Instance) {
    if (part.frame_ids.length === 0 || part.by_user === true || norm(part.extent) >= norm(whole.extent)) return false;
    if (distance(part.center, whole.center) > norm(whole.extent)) return false;
    return shareWithin(boxOf(part, space), boxOf(whole, space), 0.05 * norm(whole.extent)) > 0.9;
  }

  return [...groupBy(solids, ({ object }) => object).values()].flatMap((named) => {
    const all = groupSightings(named.map(sightingOf), radius).map(merged);
    return all
      .filter((one) => !all.some((other) => isPartOf(one, other)))
      .sort((a, b) => b.frame_ids.length - a.frame_ids.length || (b.score ?? 0) - (a.score ?? 0));
  });
}
