import { expect, test } from 'vitest';
import { drawnPoints } from '../../src/geometry/drawn-points';

/** A wall at z = `frame`, seen from the origin, with 5 cm between points. Its red is its frame. */
function wall(frame, side = 40) {
  const cells = Array.from({ length: side * side }, (_, index) => [index % side, Math.floor(index / side)]);
  return {
    frame,
    positions: Float32Array.from(cells.flatMap(([x, y]) => [x / 20, y / 20, frame])),
    pixels: Uint16Array.from(cells.flatMap(([x, y]) => [2 + 4 * x, 2 + 4 * y])),
    colours: Uint8Array.from(cells.flatMap(() => [frame, 0, 0])),
  };
}
const triples = (values) => Array.from({ length: values.length / 3 }, (_, at) => [...values.slice(3 * at, 3 * at + 3)]);

test('a small cloud is drawn whole, and its surfaces face the camera', () => {
  const frames = [wall(1), wall(2)];
  const { positions, normals, total, spacing } = drawnPoints({ dense: true, frames });
  expect([...positions]).toEqual(frames.flatMap((one) => [...one.positions]));
  expect(total).toBe(3200);
  expect(new Set(triples(normals).map(String))).toEqual(new Set(['0,0,-127']));
  expect(spacing).toBeCloseTo(0.05);
});

test('a large one is thinned evenly, to distinct points that keep their colours', () => {
  const { positions, colours, total } = drawnPoints({ dense: true, frames: [1, 2, 3, 4].map((id) => wall(id)) }, 1600);
  const points = triples(positions);
  expect([total, new Set(points.map(String)).size]).toEqual([6400, 1600]);
  expect(triples(colours).map(([red]) => red)).toEqual(points.map(([, , z]) => z));
  expect(points.filter(([, , z]) => z === 4)).toHaveLength(400);
  // Every fourth point would leave three columns in four empty.
  expect(new Set(points.map(([x]) => x)).size).toBe(40);
});

test('features have no side, so none is ever hidden; and no points are no trouble', () => {
  expect(drawnPoints({ dense: false, frames: [wall(1)] }).normals.every((part) => part === 0)).toBe(true);
  expect(drawnPoints({ dense: true, frames: [wall(1, 0)] })).toMatchObject({ total: 0, spacing: 0 });
});
