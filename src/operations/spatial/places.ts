// Arguments that name a place or an object, and what they come to.
import * as z from 'zod';
import { FrameId } from '../../frame';
import { Vec3 } from '../../geometry/space';
import { unique } from '../../lists';
import { count } from '../../text';
import { plainName } from '../detection/coco';
import { byReference, refuse, shownAs, type Surroundings } from './define';
import { doubtAbout, isDoubtful, isRareBeside, sift } from './sifting';
import { instancesOf, Missing, Solid, Unplaced, type Instance } from './solids';

/** Pairs of them are compared, so the cost grows with the square. */
export const MOST_SOLIDS = 2000;
const Solids = z.array(Solid).max(MOST_SOLIDS);

const Found = z
  .object({
    locations: Solids.optional(),
    instances: Solids.optional(),
    missing: z.array(Missing).default([]),
    unplaced: z.array(Unplaced).default([]),
  })
  .refine(({ locations, instances }) => locations ?? instances, 'expected a record with locations or instances');

const Located = z.preprocess((given) => (Array.isArray(given) ? { locations: given } : given), Found);
type Located = z.infer<typeof Located>;

export const solidsIn = ({ locations = [], instances = locations }: Located) => instances;

export const Locations = byReference(Located).describe('The record of localize_objects or associate_instance.');
export const Names = byReference(Located).optional().describe('For names: the record of localize_objects.');

const AnyPlace = z.union([z.string(), Vec3, Solid, Solids.min(1)], {
  error: "expected an object's name, [x, y, z], or a location or an instance",
});
export const Place = shownAs(z.union([z.string(), Vec3]), AnyPlace);
type Place = z.infer<typeof AnyPlace>;

export const Up = Vec3.optional().describe('Default: against gravity.');

const POINT = 'point';
const atPoint = (center: Vec3) => Solid.parse({ object: POINT, center });

const OnePoint = z.union([Vec3, Solid]);
const AnyPoints = z.union([z.array(OnePoint).max(MOST_SOLIDS), Found, OnePoint.transform((one) => [one])], {
  error: `expected up to ${MOST_SOLIDS} points [x, y, z], or a record with locations or instances`,
});
export const Points = shownAs(z.array(Vec3), AnyPoints).describe('Or a record of locations or instances.');

export const placesIn = (points: z.infer<typeof AnyPoints>) =>
  Array.isArray(points) ? points.map((one) => (Array.isArray(one) ? atPoint(one) : one)) : solidsIn(points);

/** Every object that a place may mean, the best seen first. */
export async function candidatesFor(place: Place, located: Located | undefined, surroundings: Surroundings) {
  const point = Vec3.safeParse(place).data;
  const solids = typeof place === 'string' ? named(place, located) : point ? [atPoint(point)] : [place].flat();
  const { instances } = await sift(await instancesOf(solids as Solid[], surroundings), surroundings);
  const [best, ...others] = instances;
  if (!best) return refuse('No object was given.');
  return [best, ...others.filter((other) => !isDoubtful(other) || isDoubtful(best))] as const;
}

function named(name: string, located: Located | undefined) {
  if (!located) refuse(`"${name}" is a name, so \`locations\` must be given.`);
  const isNamed = ({ object }: { object: string }) => plainName(object) === plainName(name);
  const solids = solidsIn(located).filter(isNamed);
  if (solids.length > 0) return solids.map((solid) => ({ ...solid, object: name }));
  const known = unique(solidsIn(located).map(({ object }) => object)).join(', ') || 'none';
  return refuse(located.missing.find(isNamed)?.reason ?? `The ${name} is not among the located objects (${known}).`);
}

/** The object that a place means, and the others that it may as well mean. */
export async function withRivals(place: Place, located: Located | undefined, surroundings: Surroundings) {
  const all = await candidatesFor(place, located, surroundings);
  const marked = all.filter(({ by_user }) => by_user);
  const [best = all[0], ...others] = marked.length > 0 ? marked : all;
  // A few sightings elsewhere may be misplaced ones of the same object, but not if two frames show both.
  const isSeenWith = ({ frame_ids }: Instance) => frame_ids.filter((id) => best.frame_ids.includes(id)).length > 1;
  return { best, rivals: others.filter((other) => !isRareBeside(best, other) || isSeenWith(other)) };
}

export const ambiguity = ({ object }: Instance, rivals: readonly Instance[]) =>
  `"${object}" is ambiguous: ${count(rivals.length + 1, 'object')} fit it.`;

export const refuseRivals = (best: Instance, rivals: readonly Instance[]) =>
  refuse(`${ambiguity(best, rivals)} Draw or move a box of the one that is meant, or refer to one instance.`);

/** The one object that a place means. */
export async function theOne(place: Place, located: Located | undefined, surroundings: Surroundings) {
  const { best, rivals } = await withRivals(place, located, surroundings);
  return rivals.length > 0 ? refuseRivals(best, rivals) : best;
}

/** What a measurement's record says of the objects that it measured. */
export const Subjects = {
  objects: z.array(z.string()).meta({ unlisted: true }),
  frame_ids: z.array(FrameId).meta({ unlisted: true, description: 'The best view of each.' }),
  doubts: z.array(z.string()).meta({ unlisted: true }),
};

export const subjects = (...instances: Instance[]) => ({
  objects: instances.map(({ object }) => object),
  frame_ids: unique(instances.flatMap(({ frame_ids }) => frame_ids.slice(0, 1))),
  doubts: instances.filter(isDoubtful).map(doubtAbout),
});

export const aboutSubjects = ({ objects, frame_ids }: { objects: string[]; frame_ids: number[] }) => ({
  objects: objects.filter((name) => name !== POINT),
  frames: frame_ids,
});
