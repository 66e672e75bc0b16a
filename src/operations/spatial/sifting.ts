// Which of the merged sightings are objects, and which only a wrong or misplaced box.
import { indicesIn } from '../../geometry/boxes';
import type { Cloud } from '../../geometry/cloud';
import type { Space } from '../../geometry/space';
import { SURE } from '../detection/record';
import type { Surroundings } from './define';
import { boxOf, type Instance } from './solids';

export const isDoubtful = ({ frame_ids, score = 1, by_user }: Instance) =>
  frame_ids.length === 1 && score < SURE && !by_user;

export const doubtAbout = ({ object, score = 1, frame_ids }: Instance) =>
  `The ${object} rests on one doubtful box (score ${score}, frame ${frame_ids.join()}).`;

/** One sighting to this many is too few. */
const FEW = 3;

export const isRareBeside = (best: Instance, { frame_ids, by_user }: Instance) =>
  !by_user && frame_ids.length > 0 && frame_ids.length * FEW <= best.frame_ids.length;

/** Whether most frames that show something in its place have no box of it. */
function isMostlyMissed(instance: Instance, space: Space, { frames }: Cloud) {
  const box = boxOf(instance, space);
  const counts = new Map(frames.map(({ frame, positions }) => [frame, indicesIn(box, positions).length]));
  const usual = Math.max(1, ...instance.frame_ids.map((id) => counts.get(id) ?? 0));
  return [...counts.values()].filter((points) => points >= usual / FEW).length > instance.frame_ids.length * FEW;
}

/** `all` has each name's best seen first. That one is always kept. */
export async function sift(all: readonly Instance[], { space, cloud }: Surroundings) {
  const scene = all.length > 1 ? await cloud() : undefined;
  const left_out = all.filter((instance) => {
    // Where nothing was seen twice, as in a few photographs, one box is all that an object can have.
    const best = all.find(({ object, frame_ids }) => object === instance.object && frame_ids.length > 1);
    if (!best) return false;
    return (
      isDoubtful(instance) || (scene?.dense && isRareBeside(best, instance) && isMostlyMissed(instance, space, scene))
    );
  });
  return { instances: all.filter((instance) => !left_out.includes(instance)), left_out };
}
