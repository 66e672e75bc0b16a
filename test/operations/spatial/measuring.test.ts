// The operations on numbers and boxes that are given, with no frames.
import fc from 'fast-check';
import { mat3, quat, vec3 } from 'gl-matrix';
import { describe, expect, test } from 'vitest';
import { cameraAt } from '../../../src/geometry/cameras';
import { Figure } from '../../../src/graph/figures';
import { METRIC, ref, workbench } from './support';

const at = (object, center, more = {}) => ({ object, center, extent: [1, 1, 1], frame_id: 1, score: 0.99, ...more });
const ROOM = [at('sofa', [0, 0, 0]), at('tv', [0, 4, 1]), at('lamp', [3, -4, 0])];
const scene = (locations = ROOM, space = {}, context = {}) =>
  workbench({ room: { ...METRIC, ...space, locations } }, context);
const locations = ref('room');

test('typed-in numbers are never called metres, and measured ones are', async () => {
  const { run, tools } = scene();
  const typed = await run('compute_distance', { a: [0, 0, 0], b: [3, 4, 0] });
  expect(typed).toMatchObject({ distance: 5, units: 'unscaled' });
  const distance = tools.find('compute_distance');
  expect(JSON.stringify([distance.summarize(typed), distance.draw(typed)])).not.toMatch(/\d m\b/);
  const measured = await run('compute_distance', { a: 'The Sofa', b: ref('room', 'locations.2'), locations });
  expect(distance.summarize(measured)).toBe('The Sofa to lamp: 5.00 m');
});

test('a target whose name fits two objects has a direction only if both lie the same way', async () => {
  const towards = (second) =>
    scene([...ROOM, at('chair', [-3, 2, 0]), at('chair', second)]).run('compute_rel_dir', {
      target: 'chair',
      observer: 'sofa',
      forward: [0, 1, 0],
      locations,
    });
  expect(await towards([-3, 5, 0])).toMatchObject({
    quadrant: 'front-left',
    doubts: [expect.stringMatching(/"chair" is ambiguous: 2 objects fit it. All lie front-left/)],
  });
  expect((await towards([3, 5, 0])).error).toMatch(/"chair" is ambiguous/);
});

test('closest points are those of turned boxes, and boxes that overlap are no distance apart', async () => {
  const turned = [at('a', [0, 0, 0], { yaw: 45 }), at('b', [3, 0, 0], { yaw: 0 }), at('c', [0.5, 0.5, 0])];
  const between = (object_b) =>
    scene(turned).run('compute_closest_point_distance', { object_a: 'a', object_b, locations });
  expect((await between('b')).distance).toBeCloseTo(2.5 - Math.SQRT1_2, 2);
  expect((await between('c')).distance).toBe(0);
});

test('an extent is upright whatever the order of the axes that were given', async () => {
  const axes = [
    [0, 0, 1],
    [1, 0, 0],
    [0, 1, 0],
  ];
  const record = await scene([at('bed', [0, 0, 0], { extent: [0.5, 1.4, 2], axes })]).run('object_extent', {
    object: 'bed',
    locations,
  });
  expect(record).toMatchObject({ longest: 2, length: 2, width: 1.4, height: 0.5, doubts: [] });
});

test('a direction is the same by either route, however the world is turned', async () => {
  const angle = fc.integer({ min: -179, max: 179 });
  const property = fc.asyncProperty(angle, angle, angle, angle, async (turn, ...euler) => {
    const rotation = mat3.fromQuat([], quat.fromEuler([], ...euler));
    const turned = (point) => vec3.transformMat3([], point, rotation);
    const target = [5 * Math.sin((turn * Math.PI) / 180), 5 * Math.cos((turn * Math.PI) / 180), -2];
    const places = [at('sofa', turned([0, 0, 0])), at('tv', turned([0, 4, 1])), at('lamp', turned(target))];
    const { step, run } = scene(places, { gravity: turned([0, 0, -1]) });
    await step('pose', 'observer_pose', { observer: 'sofa', facing: 'tv', locations });
    await step('seen', 'project_to_observer', { points: locations, pose: ref('pose') });
    const [observer, forward, right] = ['position', 'forward', 'right'].map((field) => ref('pose', field));
    for (const record of [
      await run('compute_rel_dir', { target: 'lamp', observer, forward, right, locations }),
      await run('classify_dir', { point: ref('seen', 'observer_coordinates.2') }),
    ])
      expect(Math.abs(record.turn_angle_deg - turn)).toBeLessThan(0.1);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test.each([
  [[1, 1, 0], 135, 'right', 'right', 'front-right'],
  [[-2, -1, 9], 135, 'left', 'left', 'back-left'],
  [[1, -1, 0], 135, 'back', 'right', 'back-right'],
  [[-2, -1, 0], 100, 'back', 'left', 'back-left'],
])('%j with a back angle of %i is %s, %s and %s', async (point, back_angle, direction, side, quadrant) => {
  expect(await scene().run('classify_dir', { point, back_angle })).toMatchObject({ direction, side, quadrant });
});

test("an observer's values and the world's do not mix", async () => {
  const { step, run } = scene();
  await step('pose', 'observer_pose', { observer: 'sofa', facing: 'tv', locations });
  await step('seen', 'project_to_observer', { points: locations, pose: ref('pose') });
  const [own, world] = [ref('seen', 'observer_coordinates.0'), ref('room', 'locations.1.center')];
  expect((await run('compute_distance', { a: own, b: world })).error).toMatch(/different coordinate frames/);
  expect((await run('classify_dir', { point: world })).error).toMatch(/project_to_observer/);
});

test('a map keeps distances along the ground, and clusters follow chains', async () => {
  const { run } = scene();
  const { points, basis } = await run('project_to_bev', { points: locations });
  expect([Math.hypot(...points[1]), Math.hypot(...points[2]), basis[2]]).toEqual([4, 5, [0, 0, 1]]);
  const row = [0, 5, 2, 1].map((x) => [x, 0, 0]);
  expect(await run('cluster_detections', { points: row, radius: 1 })).toMatchObject({
    count: 2,
    clusters: [{ members: [0, 2, 3], center: [1, 0, 0] }, { members: [1] }],
  });
});

describe('merging sightings', () => {
  const chair = (frame_id, x, more) => at('chair', [x, 0, 0], { frame_id, ...more });
  const merge = (sightings, args) => scene(sightings).run('associate_instance', { locations, ...args });
  const half = { extent: [0.5, 1, 1], partial: true };

  test.each([
    ['one object in three frames', [chair(1, 0), chair(2, 0.1), chair(3, -0.1)], 1],
    ['two boxes in one frame', [chair(1, 0), chair(1, 0.4), chair(2, 0), chair(2, 0.4)], 2],
    ['neighbours that no frame shows together', [chair(1, 0), chair(2, 0), chair(3, 1.05), chair(4, 1.05)], 2],
    ["two halves that the frame's edge cut", [chair(1, -0.25, half), chair(2, 0.25, half)], 1],
    ['a second box around a part', [chair(1, 0), chair(1, 0.2, { extent: [0.3, 0.3, 0.3] })], 1],
    ['one doubtful box elsewhere', [chair(1, 0), chair(2, 0), chair(3, 5, { score: 0.6 })], 1],
    ["a user's box elsewhere", [chair(1, 0), chair(2, 0), chair(3, 5, { score: 0.6, by_user: true })], 2],
  ])('%s', async (_, sightings, chairs) => {
    expect((await merge(sightings)).counts).toEqual({ chair: chairs });
  });

  test('a radius takes the place of overlap', async () => {
    expect((await merge([chair(1, 0), chair(2, 3)], { radius: 4 })).counts).toEqual({ chair: 1 });
  });

  test('a cut view does not shrink an object, and one that was never seen whole says so', async () => {
    const size = (sightings) => scene(sightings).run('object_extent', { object: 'chair', locations });
    const whole = { extent: [2, 1, 1], yaw: 0 };
    expect(await size([chair(1, 0, whole), chair(2, 0.5, half), chair(3, 0.5, half)])).toMatchObject({ longest: 2 });
    expect((await size([chair(2, 0.5, half)])).doubts[0]).toMatch(/No frame shows the whole chair/);
  });

  test("a name is ambiguous, until the nearest is asked for or a box is the user's", async () => {
    const two = (more) => scene([...ROOM, chair(1, 9, more), chair(1, 3)]);
    const args = { object_a: 'sofa', object_b: 'chair', locations };
    const operation = 'compute_closest_point_distance';
    expect((await two().run(operation, args)).error).toMatch(/"chair" is ambiguous: 2 objects/);
    expect((await two().run(operation, { ...args, nearest: true })).distance).toBe(2);
    expect((await two({ by_user: true }).run(operation, args)).distance).toBe(8);
  });
});

describe("the camera's path", () => {
  // A metre a second: east, then north with a quarter turn to the left. The third frame was not placed.
  const looking = ([x, y]) => [
    [y, -x, 0],
    [0, 0, -1],
    [x, y, 0],
  ];
  const camera_extrinsics = [
    cameraAt([0, 0, 0], looking([1, 0])),
    cameraAt([3, 0, 0], looking([1, 0])),
    null,
    cameraAt([3, 4, 0], looking([0, 1])),
  ];
  const lens = [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ];
  const geometry = {
    ...METRIC,
    source: 'files',
    cloud: '0'.repeat(64),
    metric_scale: 1,
    frame_ids: [1, 2, 3, 4],
    camera_extrinsics,
    camera_intrinsics: [lens, lens, null, lens],
    notes: [],
  };
  const walk = (args, times = [0, 3, 5, 7]) =>
    workbench({ geometry }, { frames: times.map((time, index) => ({ id: index + 1, time })) }).run(
      'camera_trajectory',
      { geometry_step: ref('geometry'), ...args },
    );

  test.each([
    [{}, { displacement: 5, path_length: 7, speed: 1, turn_deg: -90, window: [0, 7] }],
    [
      { start_time: 1, end_time: 5 },
      { displacement: 2.828, path_length: 4, turn_deg: -45, window: [1, 5] },
    ],
    [
      { start_time: 4, end_time: 4 },
      { speed: 1, window: [3, 7] },
    ],
    [{ start_time: 9 }, { error: 'The placed frames cover only 0.0 to 7.0 s.' }],
  ])('in the window %j', async (window, expected) => {
    expect(await walk(window)).toMatchObject(expected);
  });

  test('still images have a path and no speed', async () => {
    expect(await walk({}, [null, null, null, null])).toMatchObject({ path_length: 7, speed: null });
  });
});

test.each([
  ['observer_pose', { observer: 'sofa', facing: 'bed', locations }, /bed is not among .*sofa, tv, lamp/],
  ['observer_pose', { observer: 'sofa', facing: 'tv' }, /`locations` must be given/],
  ['observer_pose', { observer: 'sofa', facing: [0, 0, 2], locations }, /faces no way/],
  ['observer_pose', { observer: [0, 0, 0], facing: [1, 0, 0] }, /Gravity is unknown/],
  ['project_to_bev', { points: [[1, 2, 3]], up: [0, 0, 0] }, /no length/],
  ['classify_dir', { point: [0, 0, 1] }, /straight above/],
  ['compute_rel_dir', { target: 'tv', observer: 'sofa', forward: [0, 1, 0], right: [-1, 0, 0], locations }, /right/],
  ['compute_distance', { a: [1e308, 0, 0], b: [-1e308, 0, 0] }, /too large/],
  ['compute_distance', { a: [1, 2], b: 7 }, /a: expected an object's name/],
  ['localize_objects', { detection_step: 's1', geometry_step: 's2' }, /detection_step: expected a reference/],
  ['cluster_detections', { points: Array(2001).fill([0, 0, 0]), radius: 1 }, /2000/],
])('%s refuses case %#', async (operation, args, reason) => {
  expect(await scene().run(operation, args)).toEqual({ error: expect.stringMatching(reason) });
});

test.each(['full', 'paper'])('with the %s preset each record fits its schema and draws', async (preset) => {
  const { step, tools } = scene(ROOM, {}, { settings: { preset } });
  for (const [operation, args] of Object.entries({
    compute_distance: { a: 'sofa', b: 'tv', locations },
    compute_closest_point_distance: { object_a: 'sofa', object_b: 'tv', locations },
    project_to_bev: { points: locations },
    observer_pose: { observer: 'sofa', facing: 'tv', locations },
    project_to_observer: { points: locations, pose: ref('observer_pose') },
    compute_rel_dir: { target: 'lamp', observer: 'sofa', forward: ref('observer_pose', 'forward'), locations },
    classify_dir: { point: [1, 1, 0] },
    cluster_detections: { points: locations, radius: 1 },
    associate_instance: { locations },
  })) {
    const record = await step(operation, operation, args);
    const maker = tools.find(operation);
    expect(maker.record.parse(record)).toEqual(record);
    expect(maker.normalize(record)).toEqual(record);
    expect(Figure.parse(maker.draw(record).figure).shapes).not.toEqual([]);
    if (preset === 'paper') expect(JSON.stringify(record)).not.toMatch(/"(side|quadrant|counts|left_out)"/);
  }
  const ours = ['object_extent', 'floor_area', 'camera_trajectory'].filter((name) => tools.find(name));
  expect(ours).toHaveLength(preset === 'paper' ? 0 : 3);
});

test('a pose of typed numbers sees a point of any frame, and one point needs no list', async () => {
  const { step, run } = workbench({ seen: { ...METRIC, center: [1, 2, 3] } });
  await step('pose', 'observer_pose', { observer: [0, 0, 0], facing: [0, -1, 0], up: [0, 0, 1] });
  const seen = await run('project_to_observer', { points: ref('seen', 'center'), pose: ref('pose') });
  expect(seen).toMatchObject({ observer_coordinates: [[-1, -2, 3]], units: 'meters' });
});

test("a step's bare id is told how to be a reference", async () => {
  expect((await workbench().run('floor_area', { geometry_step: 's1' })).error).toContain('{"ref": "s1"}');
});

test('the same pictures at other times have another trajectory', () => {
  const keyAt = (time) =>
    workbench({}, { frames: [{ id: 1, digest: 'same', time }] }).tools.request({ operation: 'camera_trajectory' });
  expect(keyAt(1)).not.toEqual(keyAt(2));
});
