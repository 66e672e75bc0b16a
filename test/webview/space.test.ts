import { describe, expect, test } from 'vitest';
import { cameraAt } from '../../src/geometry/cameras';
import { alongAxes, angleBetween, cross, distance, normalize } from '../../src/geometry/vectors';
import { describeScene } from '../../webview/space/legend';
import { scenesOf } from '../../webview/space/scenes';
import { outlinesOf } from '../../webview/space/stage/outlines';
import { gridStepOf, settingOf } from '../../webview/space/stage/setting';

const WORLD = { coordinate_frame: 'world', units: 'meters', gravity: [0, 1, 0], cloud: 'c' };
const point = (label) => ({ kind: 'point', at: [0, 0, 0], label });
const drawing = (ref, reads, labels, rest = {}, space = WORLD) => ({
  ref,
  reads,
  figure: { ...space, shapes: labels.map(point) },
  ...rest,
});
const NODES = [
  drawing('old', [], ['old'], { replaced: true }),
  drawing('places', [], ['tv', 'sofa']),
  drawing('gap', ['places'], ['tv', 'gap']),
  drawing('turn', ['places'], ['turn'], {}, { ...WORLD, coordinate_frame: 'observer', cloud: undefined }),
  drawing('size', ['places'], ['size']),
  { ref: 'evidence', reads: ['gap'] },
  { ref: 'answer', reads: ['evidence'] },
  { ref: 'native', reads: [] },
];
const lighting = (selected) =>
  scenesOf(NODES, selected)[0].shapes.map(({ shape, node, emphasis }) => `${shape.label} ${node} ${emphasis}`);

describe('the selection', () => {
  test('lights what it rests on, through nodes that draw nothing', () => {
    expect(lighting('answer')).toEqual(['tv places lit', 'sofa places lit', 'gap gap lit', 'size size faint']);
  });

  test('owns a shape that an earlier node draws too', () => {
    expect(lighting('gap')).toEqual(['tv gap own', 'sofa places lit', 'gap gap own', 'size size faint']);
  });

  test('dims nothing if it rests on no shape', () => {
    expect(lighting('native')).toEqual(['tv places plain', 'sofa places plain', 'gap gap plain', 'size size plain']);
  });

  test('brings back what was replaced, and brings its own coordinate frame to the front', () => {
    expect(lighting('old')[0]).toBe('old old own');
    expect(lighting('turn')).toEqual(['turn turn own']);
  });
});

test('the legend says when points are thinned, and gives metres only where there are metres', () => {
  const points = { positions: new Float32Array(3 * 5000), total: 12_345 };
  expect(describeScene(WORLD, { points, gridStep: 0.1 })).toBe('Thinned to 5,000 of 12,345 points · Grid 0.1 m');
  const bare = describeScene(
    { ...WORLD, units: 'unscaled', gravity: null },
    { points: { ...points, total: 5000 }, gridStep: 1 },
  );
  expect(bare).toBe('5,000 points · Unscaled: lengths only compare with each other · Gravity unknown: up is a guess');
});

describe('a scene stands', () => {
  const down = normalize([1, 2, -3]);
  const forward = normalize(cross(down, [0, 0, 1]));
  const camera = {
    kind: 'camera',
    frame: 1,
    extrinsics: cameraAt([1, 2, 3], [cross(down, forward), down, forward]),
    intrinsics: [
      [9, 0, 5],
      [0, 9, 5],
      [0, 0, 1],
    ],
  };

  test.each([
    ['by gravity', { gravity: down, shapes: [] }],
    ['without gravity, as the camera was held', { gravity: null, shapes: [{ shape: camera }] }],
  ])('upright %s, and is not mirrored', (_, scene) => {
    const { axes } = settingOf(scene, undefined);
    expect(distance(alongAxes(axes, down), [0, -1, 0])).toBeCloseTo(0);
    expect(distance(cross(axes[0], axes[1]), axes[2])).toBeCloseTo(0);
  });

  test('square to its walls, and a stray point does not shrink it', () => {
    const wall = [Math.cos(0.4), 0, Math.sin(0.4)];
    const along = Array.from({ length: 500 }, (_, index) => (index === 7 ? 1e6 : index / 100));
    const positions = Float32Array.from(along.flatMap((by) => [-wall[2] * by, 0, wall[0] * by]));
    const normals = Int8Array.from(along.flatMap(() => wall.map((part) => 127 * part)));
    const setting = settingOf({ gravity: [0, 1, 0], shapes: [] }, { positions, normals });
    expect(angleBetween(setting.axes[2], wall)).toBeLessThan(1);
    expect([Math.round(setting.span), gridStepOf(setting)]).toEqual([5, 1]);
  });
});

test.each([
  [[0, 0, 2], 90],
  [[-2, 0, 0], 180],
])("an angle's arc runs from one arm to the other, on the ground", (to, degrees) => {
  const [{ lines }] = outlinesOf({ kind: 'angle', vertex: [0, 0, 0], from: [1, 0, 0], to }, 1, [0, -1, 0]);
  const arc = lines[1];
  expect(angleBetween(arc[0], arc.at(-1))).toBeCloseTo(degrees);
  expect(angleBetween(arc.at(-1), to)).toBeCloseTo(0);
  expect(arc.every(([, y]) => y === 0)).toBe(true);
});
