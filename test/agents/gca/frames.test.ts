import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { buildFrame } from '../../../src/agents/gca/reference-frame';
import { FrameSpec } from '../../../src/agents/gca/schemas';
import { FIELDS, inFrame } from '../../../src/agents/gca/variables';
import { AGENT_OPERATIONS } from '../../../src/agents/registry';
import { compassPointOf, CompassPoint, sideOf } from '../../../src/geometry/compass';
import { directionIn, pointIn, poseIn } from '../../../src/geometry/poses';
import { scale } from '../../../src/geometry/vectors';
import { operationsFor } from '../../../src/operations/registry';
import { boxOf } from '../../../src/operations/spatial/solids';
import { anyPose, cameraOf, near, poseOf } from '../../support/poses';
import { QUESTIONS, TRUTH } from '../../support/scripted-gca';
import { gcaDesk } from './support';

const trueObject = (name, meant) =>
  TRUTH.objects.find((one) => one.name === name && (name !== 'chair' || one.id === meant));

/** How far right and forward the target is, by the room's plan alone. */
function trueOffset({ constraint: { reference_frame: spec }, target, meant }) {
  const flat = (name) => trueObject(name, meant).center.filter((_, axis) => axis !== 1);
  const pose = TRUTH.samples[spec.frame_id - 1]?.pose;
  const anchor = pose ? [pose[3], pose[11]] : flat(spec.object ?? spec.from);
  const [x, z] = flat(target).map((value, axis) => value - (spec.origin ? flat(spec.origin) : anchor)[axis]);
  if (pose) {
    const y = trueObject(target).center[1] - pose[7];
    return [0, 2].map((axis) => x * pose[axis] + y * pose[4 + axis] + z * pose[8 + axis]);
  }
  const yaw = spec.to
    ? Math.atan2(...flat(spec.to).map((value, axis) => value - anchor[axis]))
    : trueObject(spec.object, meant).yaw + (spec.axis === '-z' ? Math.PI : 0);
  return [z * Math.sin(yaw) - x * Math.cos(yaw), x * Math.sin(yaw) + z * Math.cos(yaw)];
}

describe("on the sample's true geometry", () => {
  test.each(Object.entries(QUESTIONS))('%s gives the right answer, from the right place', async (_, asked) => {
    const run = await (await gcaDesk()).ask(asked);
    expect(run).toMatchObject({ status: 'ANSWERED', answer: asked.answer });
    const [right, , forward] = run.node('result/s4').value.result.center;
    const [trueRight, trueForward] = trueOffset(asked);
    const error = Math.hypot(right - trueRight, forward - trueForward);
    expect(error / Math.hypot(trueRight, trueForward)).toBeLessThan(0.08);
    const { value, figure } = run.node('frame');
    expect(value.levelled_by).toBe(asked.constraint.reference_frame.kind === 'camera' ? null : 'gravity');
    expect(figure.shapes).toMatchObject([{ kind: 'axes', origin: value.origin }]);
  });

  test.each(['object', 'directionCompass'])(
    '%s holds with no scale or gravity, and says how it was levelled',
    async (name) => {
      const run = await (await gcaDesk()).ask(QUESTIONS[name], { preset: 'paper' });
      expect(run.answer).toBe(QUESTIONS[name].answer);
      expect(run.node('frame')).toMatchObject({
        summary: expect.stringContaining('Levelled by camera 1'),
        value: { units: 'unscaled' },
      });
    },
  );
});

const LENS = [
  [500, 0, 320],
  [0, 500, 240],
  [0, 0, 1],
];

/** What code would be given, and would answer, in a small scene as `world` sees it and with its lengths times `factor`. */
function solved(spec, world, factor, hasGravity) {
  const point = (at) => scale(pointIn(world, at), factor);
  const pose = (given) => ({ ...poseIn(world, poseOf(given)), origin: point(given.origin) });
  const cameras = [pose({ tilt: -12, origin: [0, 0, 0] }), pose({ pan: 70, tilt: -20, roll: 4, origin: [1, 0.2, -1] })];
  const space = {
    coordinate_frame: 'w',
    units: 'unscaled',
    gravity: hasGravity ? directionIn(world, [0, 1, 0]) : null,
  };
  const geometry = {
    ...space,
    frame_ids: [1, 2],
    camera_extrinsics: cameras.map(cameraOf),
    camera_intrinsics: [LENS, LENS],
  };
  const frame = buildFrame(spec, geometry, {
    object: pose({ pan: -130, origin: [-2, 0.8, 3] }),
    from: point([1, 1, 2]),
    to: point([-1.5, -0.5, 4.3]),
    origin: spec.origin === 'lamp' ? point([0.4, 0, 5]) : undefined,
  });
  const given = inFrame(frame, space, { center: point([3.137, 0.3, 1.71]), compass: frame.compass, ...geometry });
  return {
    center: scale(given.center, 1 / factor),
    rotations: given.camera_extrinsics.map((rows) => rows.map((row) => row.slice(0, 3))),
    words: [sideOf(given.center), given.compass && compassPointOf(given.center, given.compass)],
  };
}

test('no answer changes when the world is rotated, moved or scaled', () => {
  const anySpec = fc
    .record({
      kind: fc.constantFrom('object', 'camera', 'direction'),
      axis: fc.constantFrom('+z', '-z', '+x', '-x'),
      frame_id: fc.constantFrom(1, 2),
      origin: fc.constantFrom(null, 2, 'lamp'),
      compass: fc.constantFrom(null, ...CompassPoint.options),
    })
    .map((spec) => FrameSpec.parse(spec));
  const factors = fc.constantFrom(0.01, 0.5, 1, 3, 1000);
  const property = fc.property(anySpec, anyPose, factors, fc.boolean(), (spec, world, factor, hasGravity) => {
    expect(solved(spec, world, factor, hasGravity)).toEqual(near(solved(spec, poseOf({}), 1, hasGravity)));
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});

test("a box keeps its own axes in the frame, and a box's yaw does not outlive the world", () => {
  const [frame, space] = [poseOf({ pan: 40 }), { gravity: [0, 1, 0] }];
  const box = { center: [1, 2, 3], extent: [3, 2, 1], yaw: 25 };
  expect(inFrame(frame, space, box)).toEqual({
    center: pointIn(frame, box.center),
    extent: box.extent,
    axes: boxOf(box, space).axes.map((axis) => directionIn(frame, axis)),
  });
});

test('every field of three numbers in a built-in record has a known meaning', () => {
  const triples = (schema, name) => [
    ...(schema.prefixItems?.length === 3 && schema.prefixItems[0].type === 'number' ? [name] : []),
    ...[schema.items || [], schema.prefixItems ?? [], schema.anyOf ?? []].flat().flatMap((part) => triples(part, name)),
    ...Object.entries(schema.properties ?? {}).flatMap(([own, field]) => triples(field, own)),
  ];
  const operations = operationsFor({ detector: 'auto' }, undefined, AGENT_OPERATIONS);
  const names = new Set(
    operations.flatMap(({ record }) => triples(z.toJSONSchema(record, { unrepresentable: 'any' }))),
  );
  // The one left is in an observer's frame, which code is refused as a whole.
  expect([...names].filter((name) => !Object.values(FIELDS).flat().includes(name))).toEqual(['observer_coordinates']);
});

test("a map's points are not passed off as being in the reference frame", () => {
  const frame = { origin: [1, 0, 0], right: [1, 0, 0], down: [0, 1, 0], forward: [0, 0, 1] };
  expect(() => inFrame(frame, {}, { points: [[1, 2]] })).toThrow('points on a map');
});
