import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { fromCamera, project, toCamera, unproject } from '../../../src/geometry/cameras';
import { pointAt } from '../../../src/geometry/vectors';
import { loadCloud } from '../../../src/operations/reconstruction/load-cloud';
import { network } from '../../../src/operations/reconstruction/network';
import { reconstructFrames } from '../../../src/operations/reconstruction/operation';
import { openPublished } from '../../../src/worker/perception/onnx/sessions';
import { predictWindow } from '../../../src/worker/reconstruction/network/depth-anything';
import { metricDepth } from '../../../src/worker/reconstruction/network/moge';
import { commonSize, pictureOf } from '../../../src/worker/reconstruction/network/pictures';
import { sceneOf } from '../../operations/reconstruction/support';
import { ROOM } from '../../operations/reconstruction/walks';
import { scratch, TOOLS } from '../../support/environment';
import { mockHub, pin, python, startWorker } from '../perception/support';

const STEP = 97;
const folder = mkdtempSync(join(tmpdir(), 'retac-test-'));
afterAll(() => rmSync(folder, { recursive: true }));

// One is shrunk twice and then cut, the other enlarged twice. Both are low, which keeps the networks quick.
const frames = [
  { id: 1, width: 640, height: 200, source: '00000.jpg', file: join(folder, '1.png') },
  { id: 2, width: 400, height: 110, source: '00011.jpg', file: join(folder, '2.png') },
];
const size = commonSize(frames);
const cameras = {
  repository: 'cameras',
  revision: 'r1',
  files: { 'onnx/model.onnx': { bytes: 20e6 }, 'onnx/model.onnx_data': { bytes: 150e6 } },
};
let reference, pictures, scaling;

beforeAll(async () => {
  for (const { width, height, source, file } of frames)
    await sharp(join(ROOM, 'images', source))
      .extract({ left: 0, top: 200, width, height })
      .toFile(file);
  const packages = { PYTHONPATH: join(TOOLS, 'geometry-references') };
  reference = await python('geometry_torch.py', [folder, ...frames.map(({ file }) => file)], packages);
  pictures = await Promise.all(frames.map((frame) => pictureOf(frame, size)));
  scaling = {
    repository: 'scaling',
    revision: 'r2',
    files: { 'model.onnx': pin(readFileSync(join(folder, 'scaling/model.onnx'))) },
  };
});

const open = (checkpoint) => openPublished({ checkpoint, modelFolder: folder }, 'cpu', () => {});
const worst = (ours, theirs) => Math.max(...theirs.map((value, i) => Math.abs(ours[i] - value)));
const sampled = (values) => values.filter((_, i) => i % STEP === 0);

test("Depth Anything 3 is given the authors' pixels, and its outputs become their points", async () => {
  const session = await open(cameras);
  let given;
  const predictions = await predictWindow({ run: (feeds) => session.run((given = feeds)) }, pictures);
  expect(given.pixel_values.dims).toEqual(reference.shape);
  const GREY_LEVEL = 1 / 255 / 0.224;
  expect(worst(sampled(given.pixel_values.data), reference.pixels)).toBeLessThan(2.01 * GREY_LEVEL);

  const area = size.width * size.height;
  const pairs = reference.points.flatMap((theirs, i) => {
    const { depth, extrinsics, intrinsics } = predictions[Math.floor((i * STEP) / area)];
    const at = (i * STEP) % area;
    const point = unproject(intrinsics, at % size.width, Math.floor(at / size.width), depth.values[at]);
    return depth.values[at] > 0 ? [worst(fromCamera(extrinsics, point), theirs)] : [];
  });
  expect(pairs.length / reference.points.length).toBeGreaterThan(0.55);
  expect(Math.max(...pairs)).toBeLessThan(1e-3);
});

test("MoGe-2's outputs become the authors' metric depth", async () => {
  const ours = sampled((await metricDepth(await open(scaling), pictures[0])).values);
  const both = reference.metres.flatMap((theirs, i) => (theirs > 0 && ours[i] > 0 ? ours[i] / theirs : []));
  const either = reference.metres.filter((theirs, i) => theirs > 0 || ours[i] > 0);
  expect(both.length / either.length).toBeGreaterThan(0.98);
  expect(either.length).toBeLessThan(0.9 * ours.length);
  expect(
    worst(
      both,
      both.map(() => 1),
    ),
  ).toBeLessThan(0.01);
});

test('the operation downloads both, runs them in the worker, and gives points under the pixels of the whole frames', async () => {
  const requests = await mockHub((request, response) =>
    response.end(readFileSync(join(folder, request.url.replace(/\/resolve\/r\d/, '')))),
  );
  const scene = { ...(await sceneOf(frames.map(({ file }) => file))), worker: startWorker(), modelFolder: scratch() };
  const { record } = await reconstructFrames([network(cameras, scaling)], {}, scene);
  expect(requests).toEqual([
    '/cameras/resolve/r1/onnx/model.onnx',
    '/cameras/resolve/r1/onnx/model.onnx_data',
    '/scaling/resolve/r2/model.onnx',
  ]);
  expect(record).toMatchObject({ source: 'network', units: 'meters' });
  const [first] = (await loadCloud(record.cloud, scene)).frames;
  const pixel = project(
    record.camera_intrinsics[0],
    toCamera(record.camera_extrinsics[0], pointAt(first.positions, 500)),
  );
  expect(worst(pixel, [...first.pixels.subarray(1000, 1002)])).toBeLessThan(0.6);
  // The first frame lost its top and bottom to the second's shape.
  expect(first.pixels[1]).toBeGreaterThanOrEqual(9);
});
