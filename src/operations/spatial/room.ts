// The scene as a whole: its floor, and the camera's way through it.
import * as z from 'zod';
import { cameraAxes, cameraCenter } from '../../geometry/cameras';
import { toObserver, turnTo } from '../../geometry/directions';
import { floorOutline } from '../../geometry/floor';
import { showArea, showLength } from '../../geometry/lengths';
import { Vec3 } from '../../geometry/space';
import { alongAxes, distance, groundAxes, moved, negate, subtract, uprightAxes } from '../../geometry/vectors';
import { sum } from '../../lists';
import { refuse, spatial, upIn, upOf } from './define';
import { camerasOf } from '../reconstruction/record';
import { cloudIn, GeometryStep } from './localize';
import { Up } from './places';

export const floorArea = spatial({
  name: 'floor_area',
  description: 'The area of the floor, under the furniture too, as far as the frames show the room.',
  args: { geometry_step: GeometryStep, up: Up },
  fields: {
    area: z.number().describe('In `units`, squared.'),
    outline: z.array(Vec3).meta({ unlisted: true }),
    doubts: z.array(z.string()).meta({ unlisted: true }),
  },
  async measure({ geometry_step, up: given }, surroundings) {
    const cameras = camerasOf(geometry_step);
    const places = new Map(cameras.map(({ frame, extrinsics }) => [frame, cameraCenter(extrinsics)]));
    const [cloud, up] = [await cloudIn(surroundings), upOf(given, surroundings.space)];
    const floor = floorOutline(cloud, places, up);
    const all = geometry_step.frame_ids.length;
    const headings = cameras
      .flatMap(({ extrinsics }) => turnTo(alongAxes(groundAxes(up), cameraAxes(extrinsics)[2])) ?? [])
      .sort((a, b) => a - b);
    const unfaced = Math.max(
      ...headings.map((heading, at) => (headings[at + 1] ?? (headings[0] ?? 0) + 360) - heading),
    );
    const doubts = [
      cloud.dense ? [] : 'Sparse points miss plain walls.',
      cameras.length < all * 0.75 ? `Only ${cameras.length} of ${all} frames were placed.` : [],
      unfaced > 180 ? 'The camera never faces half of the room, so it may be larger.' : [],
    ].flat();
    return { ...(floor ?? refuse('The reconstruction has too few points to outline a floor.')), doubts };
  },
  summarize: ({ area, units }) => `floor: ${showArea(area, units)}`,
  shapes: ({ outline, area, units }) => [
    { kind: 'line', through: outline, closed: true, label: showArea(area, units) },
  ],
});

interface Moment {
  /** Seconds, or for still images their number. */
  time: number;
  position: Vec3;
  /** The camera's own right, which stays level however far it tilts. */
  right: Vec3;
}

const pairsOf = <T>(items: readonly T[]) => items.slice(1).map((item, at) => [items[at] as T, item] as const);

/** The path from `start` to `end`, with its ends placed between the frames around them. */
function pathWithin(moments: readonly Moment[], start: number, end: number) {
  const at = (time: number): Moment[] => {
    const [a, b] = pairsOf(moments).find(([a, b]) => a.time < time && time < b.time) ?? [];
    if (!a || !b) return [];
    const between = (from: Vec3, to: Vec3) => moved(from, subtract(to, from), (time - a.time) / (b.time - a.time));
    return [{ time, position: between(a.position, b.position), right: between(a.right, b.right) }];
  };
  return [...at(start), ...moments.filter(({ time }) => time >= start && time <= end), ...at(end)];
}

const Seconds = z.number().nonnegative().optional();

export const cameraTrajectory = spatial({
  name: 'camera_trajectory',
  description: 'How the camera moved, in straight lines between frames. Equal times give the speed at that moment.',
  args: {
    geometry_step: GeometryStep,
    start_time: Seconds.describe('In seconds. Default: the whole video.'),
    end_time: Seconds,
  },
  fields: {
    displacement: z.number(),
    path_length: z.number(),
    speed: z.number().nullable().describe('Mean, per second.'),
    turn_deg: z.number().describe('Of its heading, positive to the right.'),
    window: z.tuple([z.number(), z.number()]).nullable().describe('The seconds that the placed frames cover.'),
    path: z.array(Vec3).meta({ unlisted: true }),
  },
  isTimed: true,
  measure({ geometry_step, start_time, end_time }, { frames, space }) {
    const isVideo = frames.every(({ time }) => time !== null);
    if (!isVideo && (start_time ?? end_time) !== undefined) refuse('Still images have no times. Leave the window out.');
    const cameras = camerasOf(geometry_step).sort((a, b) => a.frame - b.frame);
    const moments = cameras.map(({ frame, extrinsics }) => ({
      time: frames.find(({ id }) => id === frame)?.time ?? frame,
      position: cameraCenter(extrinsics),
      right: cameraAxes(extrinsics)[0],
    }));
    if (!cameras[0] || !cameras[1]) refuse('Fewer than two frames were placed.');

    const [start = 0, end = Infinity] = [start_time, end_time];
    if (start > end) refuse('start_time is after end_time.');
    const around = pairsOf(moments).find(([a, b]) => a.time <= start && start <= b.time) ?? [];
    const path = start === end ? around : pathWithin(moments, start, end);
    const [first, last] = [path.at(0), path.at(-1)];
    if (!first || !last || first === last)
      refuse(`The placed frames cover only ${moments[0]?.time.toFixed(1)} to ${moments.at(-1)?.time.toFixed(1)} s.`);

    const up = upIn(space) ?? negate(cameraAxes(cameras[0].extrinsics)[1]);
    const turns = pairsOf(path).map(([a, b]) => {
      const axes = uprightAxes(a.right, up);
      return (axes && turnTo(toObserver({ position: [0, 0, 0], axes }, b.right))) ?? 0;
    });
    const path_length = sum(pairsOf(path).map(([a, b]) => distance(a.position, b.position)));
    return {
      displacement: distance(first.position, last.position),
      path_length,
      speed: isVideo && last.time > first.time ? path_length / (last.time - first.time) : null,
      turn_deg: sum(turns),
      window: isVideo ? ([first.time, last.time] satisfies [number, number]) : null,
      path: path.map(({ position }) => position),
    };
  },
  summarize: ({ path_length, turn_deg, units }) =>
    `path ${showLength(path_length, units)}, turn ${turn_deg.toFixed(0)}°`,
  shapes: ({ path, path_length, displacement, units }) => [
    { kind: 'line', through: path, label: `path ${showLength(path_length, units)}` },
    {
      kind: 'line',
      through: [...path.slice(0, 1), ...path.slice(-1)],
      label: `displacement ${showLength(displacement, units)}`,
    },
  ],
});
