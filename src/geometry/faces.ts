import { sum } from '../lists';
import { axesAt } from './boxes';
import type { Vec3 } from './space';
import { distance, dot, mean } from './vectors';

/** How thick a face may be, as a share of the points' mean distance from their middle. */
const THICKNESS = 0.04;

/**
 * The two level axes across which points crowd into upright faces. The tightest box would not do: a few points of a
 * neighbour turn it by ten degrees.
 */
export function faceAxes(points: readonly Vec3[], up: Vec3) {
  const middle = mean(points);
  const thickness = (THICKNESS * sum(points.map((point) => distance(point, middle)))) / points.length;
  function pairsInOnePlane(normal: Vec3) {
    const levels = points.map((point) => dot(point, normal)).sort((a, b) => a - b);
    let first = 0;
    return sum(
      levels.map((level, at) => {
        while (level - (levels[first] ?? level) > thickness) first++;
        return at - first;
      }),
    );
  }
  const candidates = Array.from({ length: 90 }, (_, yaw) => axesAt(yaw, up).slice(0, 2));
  const scores = candidates.map((axes) => sum(axes.map(pairsInOnePlane)));
  return candidates[scores.indexOf(Math.max(...scores))] ?? [];
}
