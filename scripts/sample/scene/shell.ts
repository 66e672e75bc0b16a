import * as THREE from 'three';
import { black, brass, glossy, glowing, matte, oak, twoSided, white } from './materials';
import { box, group, mesh, panel, placed, rod, SIDES, turned } from './shapes';
import { floorboards, garden } from './textures';

/** North is -z and east is +x. The origin is at the middle of the floor. */
export const ROOM = { width: 7, height: 2.7, depth: 5 };
export const FACING = { south: 0, east: Math.PI / 2, north: Math.PI, west: -Math.PI / 2 };

const WINDOW = { width: 1.4, height: 1.35, middle: 1.55 };

function curtain(x: number) {
  const drape = new THREE.PlaneGeometry(0.36, 2.3, 40, 1);
  const points = drape.getAttribute('position');
  for (let i = 0; i < points.count; i++) points.setZ(i, 0.025 * Math.sin(70 * points.getX(i)));
  drape.computeVertexNormals();
  return mesh(twoSided(matte('#e9dfcc')), drape, [x, 1.2, 0.1]);
}

function windowWithCurtains() {
  const { width, height, middle } = WINDOW;
  const view = panel(glowing(garden()), [width, height], [0, middle, -0.005]);
  view.castShadow = false;
  return group(
    view,
    [-1, 0, 1].flatMap((i) => [
      box(white, [i ? 0.07 : 0.04, height, 0.05], [(i * width) / 2, middle, 0.01]),
      box(white, [width + 0.07, i ? 0.07 : 0.03, 0.06], [0, middle + (i * height) / 2, 0.01]),
    ]),
    SIDES.map((side) => curtain(side * (width / 2 + 0.17))),
    rod(black, [-width / 2 - 0.4, 2.36, 0.1], [width / 2 + 0.4, 2.36, 0.1], 0.012),
  );
}

export const door = () =>
  group(
    box(white, [0.98, 2.1, 0.03], [0, 1.05, 0.015]),
    box(matte('#55504a'), [0.84, 2.03, 0.032], [0, 1.015, 0.016]),
    box(oak, [0.82, 2.01, 0.04], [0, 1.015, 0.02]),
    [0.52, 1.48].map((y) => box(oak, [0.58, 0.76, 0.03], [0, y, 0.04], 0.014)),
    rod(brass, [0.35, 1, 0.08], [0.23, 1, 0.08], 0.012),
  );

const rectangle = (x: number, y: number, width: number, height: number) =>
  new THREE.Shape()
    .moveTo(x - width / 2, y - height / 2)
    .lineTo(x + width / 2, y - height / 2)
    .lineTo(x + width / 2, y + height / 2)
    .lineTo(x - width / 2, y + height / 2);

/** `windows` are offsets from the wall's middle, to the right as seen from inside. */
function wall(length: number, colour: string, ...windows: number[]) {
  const outline = rectangle(0, ROOM.height / 2, length, ROOM.height);
  outline.holes.push(...windows.map((x) => rectangle(x, WINDOW.middle, WINDOW.width, WINDOW.height)));
  return group(
    mesh(matte(colour), new THREE.ShapeGeometry(outline)),
    box(white, [length, 0.11, 0.02], [0, 0.055, 0.01]),
    windows.map((x) => placed(windowWithCurtains(), [x, 0, 0])),
  );
}

export function shell() {
  const { width, height, depth } = ROOM;
  const boards = floorboards();
  boards.repeat.set(3, 3);
  boards.anisotropy = 4;
  return group(
    turned(panel(glossy(boards), [width, depth], [0, 0, 0]), -Math.PI / 2),
    turned(panel(matte('#fff'), [width + 1, depth + 1], [0, height, 0]), Math.PI / 2),
    placed(wall(width, '#e6e1d7'), [0, 0, -depth / 2], FACING.south),
    placed(wall(width, '#e6e1d7'), [0, 0, depth / 2], FACING.north),
    placed(wall(depth, '#e6e1d7', 0.9), [-width / 2, 0, 0], FACING.east),
    placed(wall(depth, '#b9c4b4', -0.7), [width / 2, 0, 0], FACING.west),
  );
}
