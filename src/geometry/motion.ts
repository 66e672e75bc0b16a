import * as z from 'zod';
import { poseIn, type Pose } from './poses';
import { Vec3 } from './space';
import { degrees } from './vectors';

export const Motion = z.object({
  pan_deg: z.number().describe('About y: positive is a turn to the right.'),
  tilt_deg: z.number().describe('About x: positive is up.'),
  roll_deg: z.number().describe('About z: positive is clockwise, seen from behind.'),
  translation: Vec3.describe("[right, down, forward], along the first one's axes."),
});
export type Motion = z.infer<typeof Motion>;

/** The rotation is read as a pan, then a tilt, then a roll. */
export function motionBetween(first: Pose, second: Pose): Motion {
  const { origin, right, down, forward } = poseIn(first, second);
  const level = Math.hypot(forward[0], forward[2]);
  // Looking straight up or down, a pan and a roll are one turn.
  const isVertical = level < 1e-9;
  return {
    pan_deg: degrees(isVertical ? Math.atan2(-right[2], right[0]) : Math.atan2(forward[0], forward[2])),
    tilt_deg: degrees(Math.atan2(-forward[1], level)),
    roll_deg: isVertical ? 0 : degrees(Math.atan2(right[1], down[1])),
    translation: origin,
  };
}
