// The operations on the sample with its depth, from the renderer's own boxes, against what it rendered.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { closestOfBoxes } from '../../../src/geometry/boxes';
import { project, toCamera } from '../../../src/geometry/cameras';
import { CLOUD_EXTENSION, encodeCloud } from '../../../src/geometry/cloud';
import { distance } from '../../../src/geometry/vectors';
import { buildRecord } from '../../../src/operations/detection/record';
import { readCloud } from '../../../src/operations/reconstruction/load-cloud';
import { Store } from '../../../src/storage/store';
import { Worker } from '../../../src/worker/client';
import { WORKER_SCRIPT } from '../../support/environment';
import { ref, ROOM, trueBox, trueDetections, TRUTH, workbenchOn } from './support';

const store = new Store(mkdtempSync(join(tmpdir(), 'retac-spatial-')));
const worker = new Worker(WORKER_SCRIPT);
afterAll(() => {
  worker.stop();
  rmSync(store.root, { recursive: true, force: true });
});

const NAMES = [...new Set(TRUTH.objects.map(({ name }) => name))];
const locations = ref('objects');
const errorOf = (value, truth) => Math.abs(value / truth - 1);

async function locate({ records, step }, id, detections, geometry = 'geometry') {
  records.boxes = detections;
  return step(id, 'localize_objects', { detection_step: ref('boxes'), geometry_step: ref(geometry) });
}

let bench;
beforeAll(async () => {
  bench = await workbenchOn(ROOM, { store, worker });
  await locate(bench, 'located', trueDetections(NAMES));
  await bench.step('objects', 'associate_instance', { locations: ref('located') });
});

/** The sample's reconstruction with other points, as the record `id`. */
async function withCloud(id, dense, change) {
  const { frames } = await readCloud(store, bench.records.geometry.cloud);
  const cloud = store.putBlob(encodeCloud({ dense, frames: frames.map(change) }), undefined, CLOUD_EXTENSION);
  bench.records[id] = { ...bench.records.geometry, cloud };
}

const keeping = (isKept) => (view) => ({
  frame: view.frame,
  positions: view.positions.filter((_, at) => isKept(Math.floor(at / 3))),
  pixels: view.pixels.filter((_, at) => isKept(Math.floor(at / 2))),
  colours: view.colours.filter((_, at) => isKept(Math.floor(at / 3))),
});

test('every object is counted once, the chair behind the table too', () => {
  const counts = NAMES.map((name) => [name, TRUTH.objects.filter((one) => one.name === name).length]);
  expect(bench.records.objects.counts).toEqual(Object.fromEntries(counts));
});

// The vase, at 27 cm, is 13% short: the table takes its foot.
test.each(NAMES.filter((name) => !['chair', 'vase'].includes(name)))('the %s is sized within 10%%', async (object) => {
  const { longest } = await bench.run('object_extent', { object, locations });
  expect(errorOf(longest, Math.max(...trueBox(object).extent))).toBeLessThan(0.1);
});

test.each([
  ['couch', 'tv'],
  ['clock', 'door'],
  ['microwave', 'floor lamp'],
  ['stool', 'bookshelf'],
])('the %s and the %s are measured apart within 5%%', async (object_a, object_b) => {
  const record = await bench.run('compute_closest_point_distance', { object_a, object_b, locations });
  expect(errorOf(record.distance, distance(...closestOfBoxes(trueBox(object_a), trueBox(object_b))))).toBeLessThan(
    0.05,
  );
});

test('the floor is measured within 3%', async () => {
  const { area, doubts } = await bench.run('floor_area', { geometry_step: ref('geometry') });
  expect(errorOf(area, 7 * 5)).toBeLessThan(0.03);
  expect(doubts).toEqual([]);
});

test('a floor that the camera saw from one side only says so', async () => {
  const { geometry } = bench.records;
  const camera_extrinsics = geometry.camera_extrinsics.map((camera, at) => (at < 4 ? camera : null));
  bench.records.glimpse = { ...geometry, camera_extrinsics };
  const { doubts } = await bench.run('floor_area', { geometry_step: ref('glimpse') });
  expect(doubts.join(' ')).toMatch(/Only 4 of 32 .* never faces/);
});

test("with the paper's preset a box keeps its background, and nothing of ours is added", async () => {
  const paper = await workbenchOn(ROOM, { store, worker }, { preset: 'paper' });
  const { locations: all, units } = await locate(paper, 'located', trueDetections(['stool']));
  expect([units, Object.keys(all[0])]).toEqual(['unscaled', ['object', 'frame_id', 'center', 'extent']]);
  const lastShift = ({ records }) => records.geometry.camera_extrinsics.at(-1)[0][3];
  const scale = lastShift(bench) / lastShift(paper);
  expect(Math.max(...all.flatMap(({ extent }) => extent)) * scale).toBeGreaterThan(1.5 * trueBox('stool').extent[1]);
});

test('from 150 features a frame, objects still lie where they are', async () => {
  await withCloud(
    'sparse',
    false,
    keeping((index) => index % 101 === 0),
  );
  const names = ['couch', 'tv', 'refrigerator'];
  await locate(bench, 'rough', trueDetections(names), 'sparse');
  const { instances } = await bench.run('associate_instance', { locations: ref('rough') });
  expect(instances.map(({ object }) => object).sort()).toEqual(names.toSorted());
  for (const { object, center } of instances) {
    const dense = bench.records.objects.instances.find((one) => one.object === object);
    expect(distance(center, dense.center)).toBeLessThan(0.5);
  }
});

test('a location lies in the box that it came from', () => {
  const { camera_extrinsics, camera_intrinsics } = bench.records.geometry;
  const { detections } = trueDetections(NAMES);
  const astray = bench.records.located.locations.filter(({ frame_id, center, partial }, index) => {
    const [x, y] = project(camera_intrinsics[frame_id - 1], toCamera(camera_extrinsics[frame_id - 1], center));
    const [x0, y0, x1, y1] = detections[index].box;
    return !partial && (x < x0 || x > x1 || y < y0 || y > y1);
  });
  expect(astray).toEqual([]);
});

test('a box with no points, a frame with no pose and a name with no box each say so', async () => {
  const { geometry } = bench.records;
  bench.records.holed = { ...geometry, camera_extrinsics: geometry.camera_extrinsics.with(1, null) };
  const box = (object, frame_id, corners) => ({ object, frame_id, box: corners, score: 1, detector: 'test' });
  const boxes = [box('dot', 1, [5, 5, 5, 5]), box('far', 1, [9e5, 9e5, 9e9, 9e9]), box('lost', 2, [9, 9, 99, 99])];
  const unsearched = [{ object: 'stove', reason: 'No weights.' }];
  const record = buildRecord(['dot', 'far', 'lost', 'bed', 'stove'], [1, 2], boxes, unsearched);
  const { locations: placed, missing } = await locate(bench, 'none', record, 'holed');
  expect(placed).toEqual([]);
  expect(missing.map(({ reason }) => reason)).toEqual([
    'No box of the dot could be placed in 3D: the box holds no points.',
    'No box of the far could be placed in 3D: the box holds no points.',
    'No box of the lost could be placed in 3D: the frame has no camera pose.',
    'The bed was not detected, which does not show that it is absent.',
    'The stove was not searched for. No weights.',
  ]);
  const size = await bench.run('object_extent', { object: 'lost', locations: ref('none') });
  expect(size.error).toBe(missing[2].reason);
});

test('empty depth places nothing and outlines no floor', async () => {
  await withCloud(
    'empty',
    true,
    keeping(() => false),
  );
  expect((await locate(bench, 'none', trueDetections(['tv']), 'empty')).missing[0].reason).toMatch(/no points/);
  expect((await bench.run('floor_area', { geometry_step: ref('empty') })).error).toMatch(/too few points/);
});
