import type { DrawnPoints } from '../../src/geometry/drawn-points';
import type { Space } from '../../src/geometry/space';

const number = (value: number) => value.toLocaleString('en-US', { maximumSignificantDigits: 12 });

/** What the picture holds, and what cannot be read from it. */
export function describeScene({ units, gravity, cloud }: Space, drawn: { points?: DrawnPoints; gridStep?: number }) {
  const { points, gridStep } = drawn;
  const shown = (points?.positions.length ?? 0) / 3;
  return [
    cloud === undefined && 'No points',
    points &&
      (shown < points.total
        ? `Thinned to ${number(shown)} of ${number(points.total)} points`
        : `${number(shown)} points`),
    units === 'meters' ? gridStep && `Grid ${number(gridStep)} m` : 'Unscaled: lengths only compare with each other',
    !gravity && 'Gravity unknown: up is a guess',
  ]
    .filter(Boolean)
    .join(' · ');
}
