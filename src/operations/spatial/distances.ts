import * as z from 'zod';
import { closestOfBoxes } from '../../geometry/boxes';
import { showLength } from '../../geometry/lengths';
import { closestPair } from '../../geometry/nearest';
import { Vec3, type Units } from '../../geometry/space';
import { distance } from '../../geometry/vectors';
import type { Shape } from '../../graph/figures';
import { spatial } from './define';
import { aboutSubjects, candidatesFor, Names, Place, subjects, Subjects, theOne } from './places';
import { boxOf, boxShape, Instance, pointsOf } from './solids';

const Span = z.object({ distance: z.number(), point_a: Vec3, point_b: Vec3, ...Subjects });
type Span = z.infer<typeof Span> & { units: Units };

const spanBetween = (point_a: Vec3, point_b: Vec3) => ({ distance: distance(point_a, point_b), point_a, point_b });

const summarize = ({ objects, distance, units }: Span) => `${objects.join(' to ')}: ${showLength(distance, units)}`;

const normalize = ({ point_a, point_b }: z.infer<typeof Span>) => ({
  distance: Number(distance(point_a, point_b).toFixed(3)),
});

const lineOf = ({ point_a, point_b, distance, units }: Span): Shape => ({
  kind: 'line',
  through: [point_a, point_b],
  label: showLength(distance, units),
});

export const computeDistance = spatial({
  name: 'compute_distance',
  description: 'The straight distance between two points, or the centres of two objects.',
  args: { a: Place, b: Place, locations: Names },
  fields: Span.shape,
  async measure({ a, b, locations }, surroundings) {
    const [from, to] = [await theOne(a, locations, surroundings), await theOne(b, locations, surroundings)];
    return { ...spanBetween(from.center, to.center), ...subjects(from, to) };
  },
  summarize,
  normalize,
  shapes: (record) => [
    { kind: 'point', at: record.point_a, label: record.objects[0] },
    { kind: 'point', at: record.point_b, label: record.objects[1] },
    lineOf(record),
  ],
  about: aboutSubjects,
});

/** Of an object's points, how many the search takes. */
const MOST_POINTS = 6000;

export const computeClosestPointDistance = spatial({
  name: 'compute_closest_point_distance',
  description: 'The distance between the closest points of two objects.',
  args: {
    object_a: Place,
    object_b: Place,
    locations: Names,
    nearest: z.boolean().optional().describe('If several objects fit object_b, take the nearest.'),
  },
  fields: { ...Span.shape, instances: z.array(Instance).meta({ unlisted: true }) },
  async measure({ object_a, object_b, locations, nearest }, surroundings) {
    const { space } = surroundings;
    const a = await theOne(object_a, locations, surroundings);
    const others = nearest
      ? await candidatesFor(object_b, locations, surroundings)
      : [await theOne(object_b, locations, surroundings)];
    const { b, between } = others
      .map((b) => ({ b, between: closestOfBoxes(boxOf(a, space), boxOf(b, space)) }))
      .reduce((best, next) => (distance(...next.between) < distance(...best.between) ? next : best));
    // A box's corner may be empty, as that of an L-shaped sofa is, so points decide where there are any.
    const cloud = await surroundings.cloud();
    const [ofA = [], ofB = []] = [a, b].map((one) => pointsOf(one, space, cloud, MOST_POINTS));
    const pair = ofA.length > 0 && ofB.length > 0 ? closestPair(ofA, ofB) : between;
    return { ...spanBetween(...pair), instances: [a, b], ...subjects(a, b) };
  },
  summarize,
  normalize,
  shapes: (record) => [...record.instances.map((one) => boxShape(one, record, one.object)), lineOf(record)],
  about: aboutSubjects,
});
