import { black, brass, glossy, matte, oak, steel, white } from './materials';
import { between, oneOf, times } from './random';
import { box, cylinder, group, panel, turned } from './shapes';
import { tiles } from './textures';

export const COUNTER_HEIGHT = 0.9;

export function counter() {
  const paint = glossy('#56705f');
  const doors = [-0.675, -0.225, 0.225, 0.675];
  return group(
    box(black, [1.8, 0.1, 0.5], [0, 0.05, -0.04]),
    box(matte('#26332b'), [1.79, 0.76, 0.56], [0, 0.48, -0.01]),
    box(oak, [1.82, 0.04, 0.62], [0, COUNTER_HEIGHT - 0.02, 0.01], 0.008),
    doors.flatMap((x) => [
      box(paint, [0.438, 0.57, 0.02], [x, 0.39, 0.28], 0.005),
      box(paint, [0.438, 0.16, 0.02], [x, 0.77, 0.28], 0.005),
      ...[0.61, 0.77].map((y) => box(brass, [0.13, 0.014, 0.02], [x, y, 0.3])),
    ]),
  );
}

export const wallCupboards = () =>
  group(
    panel(glossy(tiles()), [1.8, 0.6], [0, 1.2, 0.005]),
    box(matte('#777'), [1.78, 0.68, 0.3], [0, 1.85, 0.15]),
    [-0.675, -0.225, 0.225, 0.675].flatMap((x) => [
      box(white, [0.44, 0.7, 0.32], [x, 1.85, 0.17], 0.006),
      box(brass, [0.13, 0.014, 0.02], [x, 1.57, 0.34]),
    ]),
  );

export function refrigerator() {
  const note = () => {
    const paper = matte(oneOf(['#e8c95a', '#d9705a', '#79a9c9', '#8fb67f']));
    const at = [between(-0.15, 0.28), between(0.85, 1.12) + oneOf([0, 0.5])] as const;
    return turned(box(paper, [0.07, 0.09, 0.004], [...at, between(0.371, 0.374)]), 0, 0, between(-0.2, 0.2));
  };
  return group(
    box(white, [0.74, 1.76, 0.6], [0, 0.9, -0.03], 0.02),
    box(black, [0.71, 1.75, 0.04], [0, 0.875, 0.28]),
    box(white, [0.74, 1.14, 0.07], [0, 0.66, 0.335], 0.028),
    box(white, [0.74, 0.53, 0.07], [0, 1.515, 0.335], 0.028),
    box(steel, [0.03, 0.45, 0.05], [-0.3, 0.96, 0.395], 0.012),
    box(steel, [0.03, 0.28, 0.05], [-0.3, 1.43, 0.395], 0.012),
    times(6, note),
  );
}

export const microwave = () =>
  group(
    box(white, [0.52, 0.3, 0.36], [0, 0.15, 0], 0.012),
    box(black, [0.34, 0.22, 0.01], [-0.065, 0.15, 0.18], 0.004),
    panel(glossy('#3b3f44'), [0.26, 0.15], [-0.065, 0.15, 0.186]),
    box(steel, [0.016, 0.22, 0.03], [0.125, 0.15, 0.19], 0.006),
    box(black, [0.08, 0.035, 0.006], [0.195, 0.245, 0.18]),
    [0.07, 0.16].map((y) => turned(cylinder(steel, 0.026, 0.03, [0.195, y, 0.185]), Math.PI / 2)),
  );
