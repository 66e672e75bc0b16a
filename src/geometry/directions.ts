// Where things lie for someone who stands in the scene.
import { alongAxes, degrees, subtract, type Axes, type ObserverPoint, type WorldPoint } from './vectors';

export interface Observer {
  position: WorldPoint;
  /** Right, forward and up. */
  axes: Axes;
}

export const toObserver = ({ position, axes }: Observer, point: WorldPoint): ObserverPoint =>
  alongAxes(axes, subtract(point, position));

/** Degrees to turn to face the point, positive to the right. Undefined for one straight above or below. */
export const turnTo = ([right, forward]: ObserverPoint) =>
  Math.hypot(right, forward) < 1e-9 ? undefined : degrees(Math.atan2(right, forward));

export const BACK_ANGLE = 135;

/** A turn in each of the three ways that VSI-Bench words it. */
export function wordsFor(turn: number, backAngle = BACK_ANGLE) {
  const side = turn < 0 ? ('left' as const) : ('right' as const);
  return {
    direction: Math.abs(turn) >= backAngle ? ('back' as const) : side,
    side,
    quadrant: `${Math.abs(turn) > 90 ? 'back' : 'front'}-${side}` as const,
  };
}
