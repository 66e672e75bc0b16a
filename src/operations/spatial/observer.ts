// Standing somewhere in the scene, and seeing it from there or from above.
import * as z from 'zod';
import { toObserver, type Observer } from '../../geometry/directions';
import { Vec3, type Space } from '../../geometry/space';
import { alongAxes, fromAxes, groundAxes, subtract, uprightAxes, WORLD_AXES } from '../../geometry/vectors';
import { digestOf } from '../../graph/digest';
import type { Shape } from '../../graph/figures';
import { count } from '../../text';
import { byReference, refuse, spatial, upOf } from './define';
import { aboutSubjects, Names, Place, placesIn, Points, subjects, Subjects, theOne, Up } from './places';

export const ObserverPose = z.object({ position: Vec3, forward: Vec3, right: Vec3, up: Vec3 });
type ObserverPose = z.infer<typeof ObserverPose>;

export const observerAt = (position: Vec3, forward: Vec3, up: Vec3): Observer => ({
  position,
  axes:
    uprightAxes(forward, up) ??
    refuse(
      'The observer faces no way along the ground: what is faced is in the same place, or straight above or below.',
    ),
});

export const poseOf = ({ position, axes: [right, forward, up] }: Observer): ObserverPose => ({
  position,
  forward,
  right,
  up,
});

export const axesShape = ({ position, right, forward, up }: ObserverPose, label = 'observer'): Shape => ({
  kind: 'axes',
  origin: position,
  axes: [right, forward, up],
  names: ['right', 'forward', 'up'],
  label,
});

/** The pose of every observer, in that observer's own frame. */
export const OWN_POSE = poseOf({ position: [0, 0, 0], axes: WORLD_AXES });

const OBSERVER_FRAME = 'observer-';
export const isObserverFrame = ({ coordinate_frame }: Space) => coordinate_frame.startsWith(OBSERVER_FRAME);

export const observerPose = spatial({
  name: 'observer_pose',
  description: 'The pose of someone who stands at one place and faces another, level with the ground.',
  args: { observer: Place, facing: Place, locations: Names, up: Up },
  fields: { ...ObserverPose.shape, faced: Vec3.meta({ unlisted: true }), ...Subjects },
  async measure({ observer, facing, locations, up }, surroundings) {
    const [at, faced] = [
      await theOne(observer, locations, surroundings),
      await theOne(facing, locations, surroundings),
    ];
    const pose = observerAt(at.center, subtract(faced.center, at.center), upOf(up, surroundings.space));
    return { ...poseOf(pose), faced: faced.center, ...subjects(at, faced) };
  },
  summarize: ({ objects }) => `at the ${objects.join(', facing the ')}`,
  shapes: (record) => [
    axesShape(record, record.objects[0]),
    { kind: 'point', at: record.faced, label: record.objects[1] },
    { kind: 'line', through: [record.position, record.faced] },
  ],
  about: aboutSubjects,
});

const Labels = z.array(z.string()).describe('The object of each point.');

export const projectToObserver = spatial({
  name: 'project_to_observer',
  description: "Points in an observer's own coordinate frame, which cannot be combined with the world's.",
  args: { points: Points, pose: byReference(ObserverPose).describe('The record of observer_pose.') },
  fields: { observer_coordinates: z.array(Vec3).describe('Each [right, forward, up].'), objects: Labels },
  measure({ points, pose }, { space }) {
    const observer = observerAt(pose.position, pose.forward, pose.up);
    return {
      observer_coordinates: placesIn(points).map(({ center }) => toObserver(observer, center)),
      objects: placesIn(points).map(({ object }) => object),
      coordinate_frame: OBSERVER_FRAME + digestOf([space.coordinate_frame, pose]).slice(0, 8),
      gravity: [0, 0, -1] satisfies Vec3,
      cloud: undefined,
    };
  },
  summarize: ({ observer_coordinates }) => `${count(observer_coordinates.length, 'point')} as the observer sees them`,
  shapes: ({ observer_coordinates, objects }) => [
    axesShape(OWN_POSE),
    ...observer_coordinates.map((at, index): Shape => ({ kind: 'point', at, label: objects[index] })),
  ],
});

export const projectToBev = spatial({
  name: 'project_to_bev',
  description: "Points on a map. It is a bird's-eye view only if `up` is against gravity.",
  args: { points: Points, up: Up },
  fields: {
    points: z.array(z.tuple([z.number(), z.number()])),
    basis: z.tuple([Vec3, Vec3, Vec3]).describe("The map's x and y, and up."),
    objects: Labels,
  },
  measure({ points, up }, { space }) {
    const basis = groundAxes(upOf(up, space));
    const flat = placesIn(points)
      .map(({ center }) => alongAxes(basis, center))
      .map(([x, y]): [number, number] => [x, y]);
    return { points: flat, basis, objects: placesIn(points).map(({ object }) => object) };
  },
  summarize: ({ points }) => `${count(points.length, 'point')} from above`,
  shapes: ({ points, basis, objects }) => [
    { kind: 'axes', origin: [0, 0, 0], axes: basis, names: ['x', 'y', 'up'], label: 'map' },
    ...points.map(([x, y], index): Shape => ({ kind: 'point', at: fromAxes(basis, [x, y, 0]), label: objects[index] })),
  ],
});
