import { cpSync, existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { cameraCenter } from '../../../src/geometry/cameras';
import { CLOUD_EXTENSION, decodeCloud } from '../../../src/geometry/cloud';
import { distance } from '../../../src/geometry/vectors';
import { Figure } from '../../../src/graph/figures';
import { loadCloud } from '../../../src/operations/reconstruction/load-cloud';
import { reconstructGeometry } from '../../../src/operations/reconstruction/operation';
import { restoreCloud } from '../../../src/runs/clouds';
import { storeOf } from '../../../src/runs/host';
import { Store } from '../../../src/storage/store';
import { desk, scriptWith } from '../../support/desk';
import { scratch } from '../../support/environment';
import { mockHub, startWorker } from '../../worker/perception/support';
import { reconstruct, sceneOf, smallRoom, worker, write } from './support';
import { ROOM } from './walks';

const freshStore = () => new Store(scratch());
const liftsIn = (spy) => spy.mock.calls.filter(([job]) => job === 'reconstruction.fromDepth').length;

test('questions that ask at once, for any frames, share one reconstruction and one coordinate frame', async () => {
  const scene = await sceneOf(smallRoom().folder, { store: freshStore() });
  using calls = vi.spyOn(worker, 'call');
  const asked = [undefined, [4, 2], [3]].map((frame_ids) => reconstructGeometry.run({ frame_ids }, scene));
  const [all, two] = (await Promise.all(asked)).map(({ record }) => record);
  await reconstructGeometry.run({}, { ...scene, settings: { ...scene.settings, preset: 'paper' } });
  expect(liftsIn(calls)).toBe(1);
  const [, second, , fourth] = all.camera_extrinsics;
  expect(two).toEqual({
    ...all,
    frame_ids: [4, 2],
    camera_extrinsics: [fourth, second],
    camera_intrinsics: expect.any(Array),
  });
  expect(Figure.parse(reconstructGeometry.draw(two).figure)).toMatchObject({
    cloud: all.cloud,
    shapes: [
      { frame: 4, extrinsics: fourth },
      { kind: 'camera', frame: 2 },
    ],
  });
  expect(await loadCloud(all.cloud, scene)).toBe(await loadCloud(two.cloud, scene));
});

test('when the first to ask cancels, the next goes on', async () => {
  const scene = await sceneOf(smallRoom().folder, { store: freshStore() });
  const cancel = new AbortController();
  const own = startWorker();
  const started = vi.spyOn(own, 'call');
  const first = reconstructGeometry.run({}, { ...scene, worker: own, signal: cancel.signal });
  await vi.waitFor(() => expect(started).toHaveBeenCalled(), { interval: 1, timeout: 10_000 });
  const second = reconstructGeometry.run({}, scene);
  cancel.abort();
  await expect(first).rejects.toThrow(/Cancelled/);
  expect((await second).record.units).toBe('meters');
});

test("the paper's preset has 16 frames, no gravity, and lengths that are not metres", async () => {
  const [full, paper] = [await reconstruct(ROOM), await reconstruct(ROOM, { preset: 'paper' })];
  expect(paper.record).toMatchObject({ units: 'unscaled', metric_scale: null, gravity: null });
  expect([paper.record.frame_ids.length, paper.record.frame_ids.at(-1)]).toEqual([16, 32]);
  expect(paper.record.coordinate_frame).not.toBe(full.record.coordinate_frame);
  const reach = ({ record }) => distance(cameraCenter(record.camera_extrinsics.at(-1)), [0, 0, 0]);
  const depth = ({ cloud }) => cloud.frames[0].positions[2];
  expect(reach(paper) / reach(full)).toBeLessThan(0.5);
  expect(depth(paper) / depth(full)).toBeCloseTo(reach(paper) / reach(full), 3);
});

test('`auto` names every source that is not to be had, as a setback, and asks the hub once', async () => {
  const requests = await mockHub((_, response) => response.writeHead(403).end());
  vi.stubEnv('RETAC_COLMAP', join(scratch(), 'colmap'));
  const { folder, at } = smallRoom();
  rmSync(at('poses.txt'));
  const scene = { ...(await sceneOf(folder, { geometry: 'auto' })), worker: startWorker(), modelFolder: scratch() };
  const { record, setback } = await reconstructGeometry.run({}, scene);
  expect(record).toEqual({ error: setback });
  expect(setback).toMatch(
    /^No depth or poses came.*could not be downloaded \(the hub answered 403\).*COLMAP is not installed/,
  );
  expect(await reconstructGeometry.run({}, scene)).toEqual({ record, setback });
  expect(requests).toEqual([
    '/onnx-community/depth-anything-v3-small/resolve/0b6a7f3bf5595f9950b91389e0da3a0de130324c/onnx/model.onnx',
  ]);
});

test('weights with no digest that do not load are not kept', async () => {
  await mockHub((_, response) => response.end('<html>Sign in to this network</html>'));
  const cache = scratch();
  vi.stubEnv('XDG_CACHE_HOME', cache);
  const scene = { ...(await sceneOf(smallRoom([0]).folder, { geometry: 'network' })), worker: startWorker() };
  expect((await reconstructGeometry.run({}, scene)).setback).toMatch(/did not load. Rerun to have it downloaded again/);
  expect(existsSync(join(cache, 'retac/models/onnx-community/depth-anything-v3-small/onnx/model.onnx'))).toBe(false);
});

describe('in a run', () => {
  const script = scriptWith({
    planner(_, __, usual) {
      const plan = usual();
      const step = {
        id: 's2',
        operation: 'reconstruct_geometry',
        arguments: {},
        targets: [],
        expected_output: 'cameras',
      };
      return { ...plan, steps: [...plan.steps, step] };
    },
  });
  async function asked() {
    const room = smallRoom([...Array(24).keys()]);
    const office = await desk({ script });
    return { room, office, run: await office.ask({ media: [room.folder] }) };
  }

  test('a rerun follows the depth and pose files; an edit needs none of them; a copy of them has the same key', async () => {
    const { room, office, run } = await asked();
    expect(run.node('record/s2').summary).toBe('24 of 24 frames placed by files, in metres');
    expect((await office.rerun()).node('record/s2').outcome).toBe('reused');

    write(room.at('poses.txt'), room.poses.with(3, Array(16).fill('inf')));
    expect((await office.edit('evidence/s1.1', { value: 5 })).node('record/s2').outcome).toBe('reused');
    expect((await office.rerun()).node('record/s2')).toMatchObject({
      outcome: 'ran',
      summary: expect.stringMatching(/^23 of 24/),
    });

    const copy = join(scratch(), 'elsewhere');
    cpSync(room.folder, copy, { recursive: true });
    const keyOf = async (folder) => reconstructGeometry.version({}, await sceneOf(folder));
    expect(await keyOf(copy)).toEqual(await keyOf(room.folder));
    write(join(copy, `depth/${room.stems[5]}.png`), readFileSync(room.at(`depth/${room.stems[6]}.png`)));
    expect(await keyOf(copy)).not.toEqual(await keyOf(room.folder));

    rmSync(room.folder, { recursive: true });
    expect((await office.rerun()).node('record/s2').outcome).toBe('reused');
  });

  test('a missing cloud is rebuilt under its digest, but never from other files', async () => {
    const { room, office, run } = await asked();
    const { cloud } = run.history.branches.get('main').visits.get('record/s2@0').value;
    const blob = storeOf(office.host).blobPath(cloud, CLOUD_EXTENSION);
    const before = readFileSync(blob);
    const restore = () => restoreCloud(office.host, office.file, run.history, cloud);
    rmSync(storeOf(office.host).root, { recursive: true });
    expect(await restore()).toBe(blob);
    expect(readFileSync(blob).equals(before)).toBe(true);
    expect(decodeCloud(before).frames).toHaveLength(24);

    rmSync(blob);
    renameSync(room.at(`depth/${room.stems[0]}.png`), room.at(`depth/${room.stems[1]}.png`));
    await expect(restore()).rejects.toThrow(/cannot be rebuilt: the depth or pose files have changed/);
  });
});

test('an operation that meets a damaged cloud has it rebuilt', async () => {
  const scene = await sceneOf(smallRoom([3, 7]).folder, { store: freshStore() });
  const { record } = await reconstructGeometry.run({}, scene);
  write(scene.store.blobPath(record.cloud, CLOUD_EXTENSION), 'cut off');
  const cloud = await loadCloud(record.cloud, { ...scene, figureOf: () => reconstructGeometry.draw(record).figure });
  expect(cloud.frames.map(({ frame }) => frame)).toEqual([1, 2]);
});
