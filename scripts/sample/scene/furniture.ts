import { CylinderGeometry, PointLight } from 'three';
import { black, brass, cloth, glowing, matte, oak, twoSided, walnut } from './materials';
import { between, oneOf, times } from './random';
import { box, CORNERS, cylinder, group, mesh, panel, pillow, placed, rod, SIDES, turned } from './shapes';
import { mountains } from './textures';

export function couch() {
  const upholstery = cloth('#47707e');
  return group(
    box(upholstery, [2, 0.22, 0.86], [0, 0.23, 0], 0.04),
    box(upholstery, [2, 0.62, 0.2], [0, 0.52, -0.35], 0.07),
    SIDES.map((side) => box(upholstery, [0.23, 0.53, 0.92], [side * 1.02, 0.385, 0], 0.09)),
    [-0.605, 0, 0.605].flatMap((x) => [
      box(upholstery, [0.6, 0.17, 0.7], [x, 0.42, 0.11], 0.06),
      turned(box(upholstery, [0.6, 0.47, 0.2], [x, 0.71, -0.21], 0.09), -0.2),
    ]),
    CORNERS.map(({ x, z }) => rod(walnut, [x * 1.02, 0, z * 0.37], [x, 0.14, z * 0.35], 0.018, 0.03)),
    turned(pillow(cloth('#dba43c'), 0.45, [-0.7, 0.7, 0.03]), -0.4, 0.5, 0.05),
    turned(pillow(cloth('#e9e0cf'), 0.38, [-0.38, 0.67, 0.03]), -0.45, 0.1, -0.1),
    turned(pillow(cloth('#bd5f40'), 0.45, [0.68, 0.7, 0.03]), -0.4, -0.45, -0.05),
  );
}

export const coffeeTable = () =>
  group(
    box(walnut, [1, 0.035, 0.5], [0, 0.36, 0], 0.015),
    CORNERS.map(({ x, z }) => rod(walnut, [x * 0.45, 0, z * 0.21], [x * 0.39, 0.35, z * 0.17], 0.012, 0.022)),
  );

export const TABLE_HEIGHT = 0.76;

export const diningTable = () =>
  group(
    box(oak, [1.5, 0.04, 0.9], [0, TABLE_HEIGHT - 0.02, 0], 0.012),
    box(oak, [1.32, 0.08, 0.72], [0, TABLE_HEIGHT - 0.08, 0]),
    CORNERS.map(({ x, z }) => rod(oak, [x * 0.67, 0, z * 0.37], [x * 0.65, 0.72, z * 0.35], 0.022, 0.038)),
  );

const seatPad = cloth('#d9ceb8');

export const chair = () =>
  group(
    box(walnut, [0.44, 0.04, 0.43], [0, 0.44, 0], 0.015),
    box(seatPad, [0.39, 0.04, 0.37], [0, 0.47, 0.015], 0.02),
    CORNERS.map(({ x, z }) => rod(walnut, [x * 0.2, 0, z * 0.21], [x * 0.185, 0.44, z * 0.18], 0.015, 0.022)),
    SIDES.map((side) => rod(walnut, [side * 0.193, 0.2, -0.195], [side * 0.193, 0.2, 0.195], 0.011)),
    SIDES.map((side) => rod(walnut, [side * 0.185, 0.44, -0.18], [side * 0.195, 0.9, -0.25], 0.022, 0.017)),
    [-0.1, 0, 0.1].map((x) => rod(walnut, [x, 0.44, -0.19], [x, 0.88, -0.25], 0.012)),
    box(walnut, [0.45, 0.09, 0.035], [0, 0.9, -0.25], 0.015),
  );

export const stool = () =>
  group(
    cylinder(oak, 0.18, 0.045, [0, 0.64, 0]),
    CORNERS.map(({ x, z }) => rod(black, [x * 0.17, 0, z * 0.17], [x * 0.1, 0.62, z * 0.1], 0.014)),
    CORNERS.map(({ x, z }) => rod(black, [x * 0.145, 0.22, z * 0.145], [z * 0.145, 0.22, -x * 0.145], 0.009)),
  );

export function floorLamp() {
  const linen = twoSided(cloth('#f3e3c3'));
  linen.emissive.set('#b98d50');
  return group(
    cylinder(black, 0.15, 0.025, [0, 0.0125, 0]),
    rod(brass, [0, 0, 0], [0, 1.45, 0], 0.013),
    mesh(linen, new CylinderGeometry(0.15, 0.23, 0.3, 32, 1, true), [0, 1.52, 0]),
    placed(new PointLight('#ffc680', 0.35), [0, 1.5, 0.1]),
  );
}

export const TV_STAND_HEIGHT = 0.52;

export const tvStand = () =>
  group(
    box(walnut, [1.7, 0.38, 0.42], [0, TV_STAND_HEIGHT - 0.19, 0], 0.012),
    [-0.55, 0, 0.55].flatMap((x) => [
      box(oak, [0.53, 0.32, 0.02], [x, 0.33, 0.21]),
      box(black, [0.12, 0.012, 0.02], [x, 0.43, 0.23]),
    ]),
    CORNERS.map(({ x, z }) => rod(black, [x * 0.77, 0, z * 0.17], [x * 0.74, 0.15, z * 0.15], 0.012, 0.02)),
  );

export const tv = () =>
  group(
    box(black, [1.2, 0.72, 0.05], [0, 0.45, 0], 0.01),
    panel(glowing(mountains()), [1.13, 0.64], [0, 0.455, 0.027]),
    box(black, [0.12, 0.1, 0.03], [0, 0.06, 0]),
    box(black, [0.5, 0.02, 0.22], [0, 0.01, 0], 0.008),
  );

function rowOfBooks(shelfHeight: number) {
  let edge = -0.4;
  return times(Math.round(between(10, 17)), () => {
    const [width, height] = [between(0.025, 0.05), between(0.19, 0.28)];
    const cover = matte(oneOf(['#9c4634', '#2f5163', '#d6c7a5', '#c8963c', '#4d6647', '#33343a']));
    edge += width;
    return box(cover, [width - 0.003, height, 0.18], [edge - width / 2, shelfHeight + height / 2, between(0, 0.03)]);
  });
}

export function bookshelf() {
  const shelves = times(6, (i) => 0.06 + 0.35 * i);
  return group(
    SIDES.map((side) => box(oak, [0.03, 1.83, 0.3], [side * 0.435, 0.915, 0])),
    box(oak, [0.84, 1.8, 0.01], [0, 0.92, -0.14]),
    shelves.map((y) => box(oak, [0.84, 0.03, 0.3], [0, y, 0])),
    shelves.slice(0, -1).flatMap((y) => rowOfBooks(y + 0.015)),
  );
}
