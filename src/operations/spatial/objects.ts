// Telling objects apart, and sizing them.
import * as z from 'zod';
import { perAxis } from '../../geometry/boxes';
import { showLength } from '../../geometry/lengths';
import { connectedGroups } from '../../geometry/nearest';
import { Vec3 } from '../../geometry/space';
import { dot, mean, moved } from '../../geometry/vectors';
import { groupBy, unique } from '../../lists';
import { count } from '../../text';
import { spatial, upOf } from './define';
import {
  aboutSubjects,
  Locations,
  Names,
  Place,
  placesIn,
  Points,
  solidsIn,
  subjects,
  Subjects,
  theOne,
  Up,
} from './places';
import { doubtAbout, isDoubtful, sift } from './sifting';
import { boxOf, boxShape, Instance, instancesOf, Missing } from './solids';

const Radius = z.number().positive();

const countsOf = (instances: readonly Instance[]) =>
  Object.fromEntries([...groupBy(instances, ({ object }) => object)].map(([name, all]) => [name, all.length]));

export const associateInstance = spatial({
  name: 'associate_instance',
  description:
    'Merges the locations of each object across frames. Two boxes in one frame stay two objects. ' +
    'Nearness is a cue and no proof of identity, and what was never detected is not counted.',
  args: {
    locations: Locations,
    radius: Radius.optional().describe('Merge centres this near. Default: merge what overlaps.'),
  },
  fields: {
    instances: z.array(Instance),
    counts: z.record(z.string(), z.int()).describe('Instances of each name.'),
    left_out: z.array(Instance).meta({
      unlisted: true,
      description: 'Each rests on one doubtful box, or most frames that show its place have no box of it.',
    }),
    doubts: Subjects.doubts,
    missing: z.array(Missing).meta({ unlisted: true }),
  },
  paper: {
    instances: z.array(Instance.pick({ object: true, frame_ids: true, center: true, extent: true })),
    counts: null,
    left_out: null,
  },
  async measure({ locations, radius }, surroundings) {
    const merged = await instancesOf(solidsIn(locations), surroundings, radius);
    const { instances, left_out } = await sift(merged, surroundings);
    const placed = new Set(instances.flatMap(({ frame_ids }) => frame_ids));
    const lost = new Set(locations.unplaced.flatMap(({ frame_ids }) => frame_ids));
    const doubts = instances.filter(isDoubtful).map(doubtAbout);
    if (lost.size * 3 > placed.size) doubts.push(`Boxes in ${count(lost.size, 'frame')} could not be placed in 3D.`);
    const together = groupBy(solidsIn(locations), ({ object, frame_id }) => `${object} ${frame_id}`).values();
    const atOnce = Math.max(...[...together].map(({ length }) => length));
    if ((await surroundings.cloud())?.dense === false && Math.max(...Object.values(countsOf(instances))) > atOnce)
      doubts.push('No frame shows them all, and sparse points place boxes roughly, so some may be counted twice.');
    return { instances, counts: countsOf(instances), left_out, doubts, missing: locations.missing };
  },
  normalize: (record) => ('counts' in record ? { counts: countsOf(record.instances) } : {}),
  summarize: ({ instances }) =>
    Object.entries(countsOf(instances))
      .map(([name, number]) => `${name}: ${number}`)
      .join(', ') || 'no objects',
  shapes: (record) =>
    [...groupBy(record.instances, ({ object }) => object)].flatMap(([name, all]) =>
      all.map((instance, at) => boxShape(instance, record, all.length > 1 ? `${name} ${at + 1}` : name)),
    ),
  about: ({ instances }) => ({
    objects: unique(instances.map(({ object }) => object)),
    frames: unique(instances.flatMap(({ frame_ids }) => frame_ids.slice(0, 1))),
  }),
});

export const clusterDetections = spatial({
  name: 'cluster_detections',
  description:
    'Groups points that steps of at most `radius` connect. Neighbours run together, so it does not count objects.',
  args: { points: Points, radius: Radius },
  fields: {
    clusters: z.array(z.object({ center: Vec3, members: z.array(z.int()) })).describe('Members index `points`.'),
    count: z.int(),
  },
  measure({ points, radius }) {
    const centers = placesIn(points).map(({ center }) => center);
    const clusters = connectedGroups(centers, radius).map((members) => ({
      center: mean(centers.filter((_, at) => members.includes(at))),
      members,
    }));
    return { clusters, count: clusters.length };
  },
  normalize: ({ clusters }) => ({ count: clusters.length }),
  summarize: (record) => count(record.count, 'cluster'),
  shapes: ({ clusters }) =>
    clusters.map(({ center, members }) => ({ kind: 'point', at: center, label: count(members.length, 'point') })),
});

export const objectExtent = spatial({
  name: 'object_extent',
  description: "One object's upright size, from all its sightings. What no frame showed of it is not included.",
  args: { object: Place, locations: Names, up: Up },
  fields: {
    longest: z.number(),
    length: z.number(),
    width: z.number(),
    height: z.number(),
    instance: Instance.meta({ unlisted: true }),
    ...Subjects,
  },
  async measure({ object, locations, up: given }, surroundings) {
    const instance = await theOne(object, locations, surroundings);
    const { extent, axes } = boxOf(instance, surroundings.space);
    const up = upOf(given, surroundings.space);
    const steepness = perAxis((axis) => Math.abs(dot(axes[axis], up)));
    const upright = steepness.indexOf(Math.max(...steepness));
    const [length = 0, width = 0] = extent.filter((_, axis) => axis !== upright).sort((a, b) => b - a);
    const about = subjects(instance);
    if (instance.partial) about.doubts.push(`No frame shows the whole ${instance.object}, so it may be larger.`);
    if (!instance.axes && instance.yaw === undefined)
      about.doubts.push("Its box lies along the world's axes, not its own.");
    return { longest: Math.max(...extent), length, width, height: extent[upright] ?? 0, instance, ...about };
  },
  normalize: ({ length, width, height }) => ({ longest: Math.max(length, width, height) }),
  summarize: ({ instance, length, width, height, units }) =>
    `${instance.object}: ${length.toFixed(2)} × ${width.toFixed(2)} × ${showLength(height, units)}`,
  shapes(record) {
    const { center, extent, axes } = boxOf(record.instance, record);
    const longest = Math.max(...extent);
    const through = [-0.5, 0.5].map((end) => moved(center, axes[extent.indexOf(longest)] ?? axes[0], end * longest));
    return [
      boxShape(record.instance, record, record.instance.object),
      { kind: 'line', through, label: showLength(record.longest, record.units) },
    ];
  },
  about: aboutSubjects,
});
