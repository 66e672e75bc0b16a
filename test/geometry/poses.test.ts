import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toCamera } from '../../src/geometry/cameras';
import { compassFrom, CompassPoint, compassPointOf, sideOf } from '../../src/geometry/compass';
import { motionBetween } from '../../src/geometry/motion';
import { boxArea, boxCenter, boxOverlap } from '../../src/geometry/pixel-boxes';
import { axisOf, cameraIn, cameraPose, levelPose, pointFrom, pointIn, poseIn } from '../../src/geometry/poses';
import { SignedAxis, turnedTo } from '../../src/geometry/poses';
import { cross } from '../../src/geometry/vectors';
import { anyPoint, anyPose, cameraOf, near, poseOf } from '../support/poses';

const holds = (...args) => fc.assert(fc.property(...args), { seed: 7, numRuns: 100 });
const HOME = poseOf({});
const DOWN = [0, 1, 0];

test('a pan is to the right, a tilt is up and a roll is clockwise', () => {
  expect(poseOf({ pan: 90 }).forward).toEqual(near([1, 0, 0]));
  expect(poseOf({ tilt: 90 }).forward).toEqual(near([0, -1, 0]));
  expect(poseOf({ roll: 90 }).right).toEqual(near([0, 1, 0]));
  const angle = (most) => fc.integer({ min: -most, max: most });
  holds(anyPose, angle(179), angle(89), angle(179), anyPoint, (world, pan, tilt, roll, origin) => {
    const [first, second] = [HOME, poseOf({ pan, tilt, roll, origin })].map((pose) => poseIn(world, pose));
    const motion = { pan_deg: pan, tilt_deg: tilt, roll_deg: roll, translation: origin };
    expect(motionBetween(first, second)).toEqual(near(motion));
  });
  expect(motionBetween(HOME, poseOf({ pan: 30, tilt: 90 }))).toMatchObject(near({ pan_deg: 30, tilt_deg: 90 }));
});

test('points and cameras keep their relation in any frame', () => {
  holds(anyPose, anyPose, anyPoint, (frame, pose, point) => {
    const camera = cameraOf(pose);
    expect(cameraPose(camera)).toEqual(near(pose));
    expect(pointFrom(frame, pointIn(frame, point))).toEqual(near(point));
    expect(toCamera(cameraIn(frame, camera), pointIn(frame, point))).toEqual(near(toCamera(camera, point)));
  });
});

test('turning to an axis faces it and stays right-handed', () => {
  holds(anyPose, fc.constantFrom(...SignedAxis.options), (pose, axis) => {
    const { right, down, forward } = turnedTo(pose, axis);
    expect([forward, cross(right, down)]).toEqual(near([axisOf(pose, axis), forward]));
  });
  expect(turnedTo(HOME, '-x')).toEqual(near(poseOf({ pan: -90 })));
});

test('a level pose drops the tilt, and needs a level part', () => {
  expect(levelPose([1, 2, 3], [5, -9, 5], DOWN)).toEqual(near(poseOf({ pan: 45, origin: [1, 2, 3] })));
  expect(levelPose([0, 0, 0], [0, -2, 0], DOWN)).toBeUndefined();
});

test('facing north, east is to the right, and a compass gives back the name that set it', () => {
  expect(compassFrom([0, 0, 1], 'north', DOWN).east).toEqual(near([1, 0, 0]));
  expect(compassFrom([0, 0, 1], 'west', DOWN).north).toEqual(near([1, 0, 0]));
  holds(anyPose, fc.constantFrom(...CompassPoint.options), ({ forward, down }, name) => {
    expect(compassPointOf(forward, compassFrom(forward, name, down))).toBe(name);
  });
});

test('a component under a tenth of the other is dropped', () => {
  const sides = [0.09, 0.11, -0.11, -11].map((x) => sideOf([x, 50, 1]));
  expect([...sides, sideOf([0, 1, 0])]).toEqual(['front', 'front-right', 'front-left', 'left', '']);
});

test('boxes', () => {
  const box = [0, 0, 4, 2];
  expect([boxCenter(box), boxArea(box), boxOverlap(box, [2, 0, 6, 2])]).toEqual([[2, 1], 8, 1 / 3]);
});
