import { expect, test } from 'vitest';
import { operate } from '../../src/runs/operate';
import { desk, scriptWith, takeCalls } from '../support/desk';
import { SAMPLE_VIDEO } from '../support/environment';
import { sighting } from '../support/misreading';
import { ref, ROOM, trueDetections } from './spatial/support';

const call = (id, operation, args = {}) => ({ id, operation, arguments: args });
const composite = (operations, exposed_outputs) => call('s1', 'composite', { operations, exposed_outputs });
const planOf = (...steps) => ({
  added_requirements: [],
  steps: steps.map((step) => ({ targets: ['r3'], expected_output: 'The first frame', ...step })),
});

const FIND = [
  call('find', 'object_detection', { objects: ['stool'] }),
  call('look', 'inspect_frames', { frame_ids: { ref: 'find', field: 'frame_ids' } }),
];
const FIRST = [{ name: 'first', ref: 'find', field: 'first_frames.stool' }];
const perceiver = ({ prompt }) => ({
  evidence: [sighting('r3', 'stool', Number(/"first":(\d+)/.exec(prompt)[1]), { tool_field: 'first' })],
});

test('a composite is one step, and each inner record is a node that can be edited', async () => {
  const script = scriptWith({ planner: () => planOf(composite(FIND, FIRST)), perceiver });
  const { ask, edit, endpoint, server } = await desk({ script });
  const run = await ask();
  expect(run).toMatchObject({ status: 'VERIFIED', answer: 'C' });
  expect(endpoint.calls.find(({ role }) => role === 'perceiver').frames).toEqual([1, 2, 3, 4, 5, 10]);
  expect(takeCalls(endpoint)).toContain('plan_check plan s1');
  expect(run.node('step/s1').summary).toBe('composite: object detection, inspect frames');
  expect(run.node('record/s1')).toMatchObject({ value: { first: 4 }, summary: 'first 4' });
  expect(run.node('record/s1.look')).toMatchObject({ parent: 'record/s1@0', reads: ['step/s1@0', 'record/s1.find@0'] });

  const edited = await edit('record/s1.find', { 'first_frames.stool': 30 });
  expect(edited).toMatchObject({ answer: 'A' });
  expect(server.calls).toHaveLength(1);
});

test('an inner step shares its result with the same step outside', async () => {
  const outside = { ...FIND[0], id: 's2', targets: [] };
  const script = scriptWith({ planner: () => planOf(composite(FIND, FIRST), outside), perceiver });
  const { ask, server } = await desk({ script });
  expect(await ask()).toMatchObject({ status: 'VERIFIED' });
  expect(server.calls).toHaveLength(1);
});

const run = async (media, steps) => {
  const { host } = await desk();
  return (await operate({ ...host, tools: undefined }, { media: [media], frames: 32, steps, options: {} })).records;
};

test.each([
  ['look is taken from nowhere, which is not one of its inner steps', composite(FIND, { look: { ref: 'nowhere' } })],
  ['the id s1.find is used twice', composite([FIND[0], FIND[0]], FIRST)],
  ['s1.find: there is no operation "guess"', composite([call('find', 'guess')], FIRST)],
  ['s1.look refers to s9', composite([FIND[0], call('look', 'inspect_frames', { frame_ids: { ref: 's9' } })], FIRST)],
  ['s1.find waits for a cycle', composite([call('find', 'inspect_frames', { frame_ids: { ref: 's1' } })], FIRST)],
  ['s1 is a composite too', composite([composite(FIND, FIRST)], { first: { ref: 's1' } })],
  ['exposed_outputs', composite(FIND, [])],
  ['other than error', composite(FIND, { error: { ref: 'find' } })],
])('a faulty composite is refused before anything runs: %s', async (message, step) => {
  await expect(run(SAMPLE_VIDEO, [step])).rejects.toThrow(message);
});

test('exposed values keep their own coordinate frames, which cannot be mixed afterwards', async () => {
  const inner = [
    call('pose', 'observer_pose', { observer: [0, 0, 0], facing: [0, 0, 1], up: { ref: 'g', field: 'gravity' } }),
    call('seen', 'project_to_observer', { points: [[1, 0, 2]], pose: { ref: 'pose' } }),
  ];
  const outputs = {
    world: { ref: 'pose', field: 'position' },
    own: { ref: 'seen', field: 'observer_coordinates.0' },
    all: { ref: 'seen', field: 'observer_coordinates' },
  };
  const distance = (id, b) => call(id, 'compute_distance', { a: { ref: 's1', field: 'world' }, b });
  const records = await run(ROOM, [
    call('g', 'reconstruct_geometry'),
    composite(inner, outputs),
    distance('same', [0, 3, 4]),
    distance('mixed', { ref: 's1', field: 'own' }),
    distance('bracketed', { ref: 's1', field: 'all[0]' }),
    distance('whole', { ref: 's1' }),
  ]);
  expect(records.get('same')).toMatchObject({ distance: 5, units: 'meters' });
  for (const id of ['mixed', 'bracketed', 'whole'])
    expect(records.get(id).error).toMatch(/different coordinate frames/);
});

test('exposed objects measure as the inner ones do, however they are referred to and whatever else is exposed', async () => {
  const detection_step = trueDetections(['couch', 'tv']);
  const inner = [
    call('placed', 'localize_objects', { detection_step, geometry_step: ref('g') }),
    call('path', 'camera_trajectory', { geometry_step: ref('g') }),
  ];
  const fields = ['locations', 'units', 'coordinate_frame'].map((name) => ({ name, ...ref('placed', name) }));
  const gap = (id, locations) =>
    call(id, 'compute_closest_point_distance', { object_a: 'couch', object_b: 'tv', locations });
  const records = await run(ROOM, [
    call('g', 'reconstruct_geometry'),
    composite(inner, [...fields, { name: 'speed', ...ref('path', 'speed') }]),
    gap('field', ref('s1', 'locations')),
    gap('whole', ref('s1')),
  ]);
  expect(records.get('s1').speed).toBeNull();
  expect(records.get('field')).toMatchObject({ distance: expect.closeTo(3.65, 1), units: 'meters' });
  expect(records.get('whole')).toEqual(records.get('field'));
});
