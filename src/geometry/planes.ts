// The walls and the table tops that run into a box from around it.
import { thinned } from '../lists';
import type { Cell, Patch } from './patch';
import type { Vec3 } from './space';
import { cross, dot, normalize, subtract, type WorldPoint } from './vectors';

/** How far from a plane, as a share of its depth, a point of it may lie. */
export const FLATNESS = 0.012;

interface Plane {
  x: number;
  y: number;
  z: number;
  offset: number;
  isLevel: boolean;
}

// Written out, since most of the time of placing a box is spent here.
const holds = ({ x, y, z, offset }: Plane, { point, depth }: Cell) =>
  Math.abs(x * point[0] + y * point[1] + z * point[2] - offset) < FLATNESS * depth;

export function planesAround(patch: Patch, cells: readonly Cell[], up: Vec3, eye: WorldPoint) {
  const around = thinned(
    cells.filter(({ inside }) => !inside),
    80,
  );
  const planes: { isLevel: boolean; cells: Cell[] }[] = [];
  for (let unexplained = around; planes.length < 3;) {
    const plane = widestPlane(unexplained, Math.max(around.length * 0.1, 6), up, eye);
    if (!plane) break;
    const held = cells.filter((cell) => holds(plane, cell));
    // A wall shows through gaps. A table's level may also slice the object further on, as it does a chair's back.
    const reaching = plane.isLevel
      ? patch
          .surfaces(held)
          .filter((part) => part.some(({ inside }) => !inside))
          .flat()
      : held;
    planes.push({ isLevel: plane.isLevel, cells: reaching });
    unexplained = unexplained.filter((cell) => !holds(plane, cell));
  }
  return planes;
}

/** The level or upright plane that holds most of the cells, among a fixed choice, so that the result never varies. */
function widestPlane(cells: readonly Cell[], fewest: number, up: Vec3, eye: WorldPoint) {
  const chosen = thinned(cells, 10);
  let [best, most]: [Plane | undefined, number] = [undefined, 0];
  for (const [at, { point, depth }] of chosen.entries()) {
    const walls = [1, 3].map((skip) => cross(subtract(chosen[(at + skip) % chosen.length]?.point ?? point, point), up));
    for (const normal of [up, ...walls.map(normalize)]) {
      const plane = { x: normal[0], y: normal[1], z: normal[2], offset: dot(normal, point), isLevel: normal === up };
      // A plane that is seen edge on holds a whole row or column of cells, whatever they show.
      if (Math.abs(dot(normal, eye) - plane.offset) < depth * (plane.isLevel ? 0.08 : 0.3)) continue;
      let count = 0;
      for (const cell of cells) if (holds(plane, cell)) count++;
      if (count > most) [best, most] = [plane, count];
    }
  }
  return most >= fewest ? best : undefined;
}
