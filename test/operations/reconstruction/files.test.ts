import { cpSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { mean } from 'simple-statistics';
import { Matrix4, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { project, toCamera } from '../../../src/geometry/cameras';
import { pointAt } from '../../../src/geometry/vectors';
import { ReconstructionRecord } from '../../../src/operations/reconstruction/record';
import { decode } from '../../../src/worker/perception/images';
import truth from '../../fixtures/room-truth.json';
import { SAMPLE_VIDEO, scratch, testData } from '../../support/environment';
import { reconstruct, smallRoom, write } from './support';
import { errorsOf, posesOf, randomNumbers, ROOM } from './walks';

const pointsOf = ({ positions }) => Array.from({ length: positions.length / 3 }, (_, i) => pointAt(positions, i));
const sizes = ({ frames }) => frames.map(({ positions }) => positions.length / 3);
const depthPng = (values, width, height) =>
  sharp(values, { raw: { width, height, channels: 1 } })
    .toColourspace('grey16')
    .png()
    .toBuffer();

/** The farthest, in pixels, that a point projects from the pixel that it is listed under. */
function worstProjection({ record, cloud }) {
  const errors = cloud.frames.map((frame) => {
    const at = record.frame_ids.indexOf(frame.frame);
    return pointsOf(frame).reduce((worst, point, i) => {
      const [x, y] = project(record.camera_intrinsics[at], toCamera(record.camera_extrinsics[at], point));
      return Math.max(worst, Math.hypot(x - frame.pixels[2 * i], y - frame.pixels[2 * i + 1]));
    }, 0);
  });
  return Math.max(...errors);
}

test('the sample comes out as it was rendered, in metres, from its first camera', async () => {
  const { record, cloud } = await reconstruct(ROOM);
  expect(ReconstructionRecord.parse(record)).toMatchObject({
    source: 'files',
    units: 'meters',
    metric_scale: 1,
    notes: [],
  });
  const errors = errorsOf(record, posesOf(ROOM));
  expect(errors).toMatchObject({ placed: 32, path: expect.closeTo(0, 3), gravity: expect.closeTo(0, 0) });
  expect(sizes(cloud).reduce((a, b) => a + b) / 500_000).toBeCloseTo(1, 1);
  const [first] = posesOf(ROOM);
  const heights = pointsOf(cloud.frames[20]).map((point) => new Vector3(...point).applyMatrix4(first).y);
  expect(Math.min(...heights)).toBeCloseTo(0, 2);
  expect(Math.max(...heights)).toBeLessThan(truth.room.size[1] + 0.01);
});

test("a video takes the folder of its name, unless that is numbered in another way than the video's frames", async () => {
  const beside = await reconstruct(SAMPLE_VIDEO);
  expect(beside.record.camera_extrinsics).toEqual((await reconstruct(ROOM)).record.camera_extrinsics);

  const { folder, at, stems } = smallRoom([0, 31]);
  cpSync(SAMPLE_VIDEO, `${folder}.mp4`);
  rmSync(at('images'), { recursive: true });
  expect((await reconstruct(`${folder}.mp4`, { count: 3 })).record.notes).toEqual([
    'Not placed, since the files have nothing of that number: frame 2.',
  ]);
  renameSync(at('depth', `${stems[0]}.png`), at('depth/00001.png'));
  expect((await reconstruct(`${folder}.mp4`, { count: 2 })).setback).toMatch(/No depth or poses came/);
});

test.for(['rgbd-hololens-dense', 'rgbd-hololens'])(
  'gravity is within a degree on %s, in any world',
  async (name, context) => {
    const walk = testData(context, name);
    const turned = join(scratch(), name);
    cpSync(walk, turned, { recursive: true, filter: (path) => !path.endsWith('poses.txt') });
    const [x, y, z] = randomNumbers(name.length)
      .rotation()
      .map((axis) => new Vector3(...axis));
    // As far from the origin as a map's coordinates are.
    const world = new Matrix4().makeBasis(x, y, z).setPosition(4e5, 5e6, 300);
    write(
      join(turned, 'poses.txt'),
      posesOf(walk).map((pose) => world.clone().multiply(pose).transpose().toArray()),
    );
    for (const folder of [walk, turned]) {
      const result = await reconstruct(folder);
      expect(errorsOf(result.record, posesOf(walk)).gravity).toBeLessThan(1);
      expect(worstProjection(result)).toBeLessThan(0.2);
    }
  },
);

test.for([[0], [12], [20], [12, 13]])('one or two stills, named one by one, have gravity too: %i', async (indexes) => {
  const stems = smallRoom(indexes).stems;
  const { record } = await reconstruct(stems.map((stem) => join(ROOM, 'images', `${stem}.jpg`)));
  const errors = errorsOf(
    record,
    indexes.map((index) => posesOf(ROOM)[index]),
  );
  expect(errors.placed).toBe(indexes.length);
  expect(errors.gravity).toBeLessThan(1);
});

test("ScanNet's layout is read, with its larger pictures and its poses that are not finite", async () => {
  const { at, stems, poses } = smallRoom();
  const folder = join(scratch(), 'scene');
  for (const [i, stem] of stems.entries()) {
    const number = Number(stem);
    write(
      join(folder, `color/${number}.jpg`),
      await sharp(at(`images/${stem}.jpg`))
        .resize(1296, 968, { fit: 'fill' })
        .toBuffer(),
    );
    write(join(folder, `depth/${number}.png`), readFileSync(at(`depth/${stem}.png`)));
    const pose = i === 0 ? Array(16).fill('-inf') : poses[i];
    write(
      join(folder, `pose/${number}.txt`),
      [0, 4, 8, 12].map((start) => pose.slice(start, start + 4)),
    );
  }
  write(join(folder, 'intrinsic/intrinsic_depth.txt'), '500 0 319.5 0\n0 500 239.5 0\n0 0 1 0\n0 0 0 1\n');
  const result = await reconstruct(folder);
  expect(result.record.notes).toEqual(['Not placed, since the pose is not finite: frame 1.']);
  expect(errorsOf(result.record, posesOf(at()))).toMatchObject({ placed: 3, path: expect.closeTo(0, 3) });
  expect(result.record.camera_intrinsics[1][0]).toEqual([1012.5, 0, 647.5]);
  expect(worstProjection(result)).toBeLessThan(1);
});

test.for([
  [6, 270],
  [3, 180],
  [8, 90],
])(
  'pictures that EXIF orientation %i turns upright take their depth and cameras along',
  async ([orientation, angle]) => {
    const { folder, at, stems } = smallRoom([0, 8]);
    const upright = await reconstruct(folder);
    const poses = posesOf(folder);
    for (const stem of stems) {
      const [picture, depth] = [at(`images/${stem}.jpg`), at(`depth/${stem}.png`)];
      write(picture, await sharp(picture).rotate(angle).withMetadata({ orientation }).toBuffer());
      write(depth, await sharp(depth).rotate(angle).toColourspace('grey16').toBuffer());
    }
    const roll = new Matrix4().makeRotationZ((-angle * Math.PI) / 180);
    write(
      at('poses.txt'),
      poses.map((pose) => pose.clone().multiply(roll).transpose().toArray()),
    );
    if (angle !== 180) write(at('K.txt'), '500 0 239.5\n0 500 319.5\n0 0 1');

    const turned = await reconstruct(folder);
    expect(turned.record.camera_intrinsics).toEqual(upright.record.camera_intrinsics);
    expect(turned.record.camera_extrinsics.flat(2)).toEqual(
      upright.record.camera_extrinsics.flat(2).map((value) => expect.closeTo(value, 4)),
    );
    expect(errorsOf(turned.record, poses).gravity).toBeLessThan(0.5);
    expect(worstProjection(turned)).toBeLessThan(0.1);
  },
);

test.for([90, 270])(
  'a video that plays turned by %i degrees takes depth and cameras as they are stored',
  async (angle) => {
    const { folder, at, stems } = smallRoom([0, 31]);
    rmSync(at('images'), { recursive: true });
    // The sample stands for what the sensor stored, and the phone is said to have been held on its side.
    const video = readFileSync(SAMPLE_VIDEO);
    const [sine, matrix] = [angle === 90 ? 1 : -1, video.indexOf('tkhd') + 44];
    [0, sine, 0, -sine, 0].forEach((cell, i) => video.writeInt32BE(cell * 0x10000, matrix + 4 * i));
    write(`${folder}.mp4`, video);
    const result = await reconstruct(`${folder}.mp4`, { count: 2 });
    expect(result.record.camera_intrinsics[0][0]).toEqual([500, 0, 239.5]);
    expect(worstProjection(result)).toBeLessThan(0.1);
    const { data } = await decode(join(ROOM, 'images', `${stems[0]}.jpg`));
    const { colours } = result.cloud.frames[0];
    const misses = pointsOf(result.cloud.frames[0]).map(([x, y, z], i) => {
      const [column, row] = project(
        [
          [500, 0, 319.5],
          [0, 500, 239.5],
        ],
        [sine * y, -sine * x, z],
      ).map(Math.round);
      return Math.abs(data[3 * (row * 640 + column)] - colours[3 * i]);
    });
    expect(mean(misses)).toBeLessThan(5);
  },
);

test('a small depth map keeps its surfaces, and loses the pixels that blend near and far', async () => {
  const { folder, at, stems } = smallRoom([0]);
  const row = Array.from({ length: 160 }, (_, x) => (x < 80 ? 1000 : x === 80 ? 2000 : 3000));
  write(at(`depth/${stems[0]}.png`), await depthPng(Uint16Array.from(Array(120).fill(row).flat()), 160, 120));
  const result = await reconstruct(folder);
  const depths = pointsOf(result.cloud.frames[0]).map(([, , z]) => Math.round(z * 100));
  expect([new Set(depths), depths.length]).toEqual([new Set([100, 300]), 157 * 120]);
  expect(worstProjection(result)).toBeLessThan(1);
});

describe('bad input gives a record that says so', () => {
  test('depth that is empty, missing, cut off or a preview', async () => {
    const { folder, at, stems } = smallRoom([0, 4, 8, 12, 16]);
    const depth = (index) => at(`depth/${stems[index]}.png`);
    write(depth(0), await depthPng(new Uint16Array(640 * 480), 640, 480));
    rmSync(depth(1));
    write(depth(2), readFileSync(depth(2)).subarray(0, 5000));
    write(depth(3), await sharp(depth(3)).toColourspace('b-w').toBuffer());
    const { record, cloud } = await reconstruct(folder);
    expect(record.notes).toEqual([
      'The depth map is empty, so no points: frame 1.',
      'No depth map, so no points: frame 2.',
      'The depth map cannot be read, so no points: frame 3.',
      'The depth map is not a grey PNG of 16 bits, so no points: frame 4.',
    ]);
    expect(sizes(cloud).map(Boolean)).toEqual([false, false, false, false, true]);

    rmSync(at('depth'), { recursive: true });
    expect((await reconstruct(folder)).record).toMatchObject({ units: 'unscaled', metric_scale: null });
  });

  test('poses that are no poses', async () => {
    const { folder, at, poses } = smallRoom();
    const byColumns = new Matrix4(...poses[3]).toArray();
    write(at('poses.txt'), [poses[0], poses[1].with(3, NaN), poses[2].with(0, 2), byColumns]);
    expect((await reconstruct(folder)).record.notes).toEqual([
      'Not placed, since the pose is not finite: frame 2.',
      'Not placed, since the pose is not a rotation and a shift, row by row: frames 3 to 4.',
    ]);
    write(
      at('poses.txt'),
      poses.map(() => Array(16).fill('nan')),
    );
    expect((await reconstruct(folder)).record).toEqual({
      error: 'No frame could be placed. Not placed, since the pose is not finite: frames 1 to 4.',
    });
  });

  test('a camera that never moves', async () => {
    const { folder, at, poses } = smallRoom([0, 1]);
    write(at('poses.txt'), [poses[0], poses[0]]);
    expect((await reconstruct(folder)).record.notes).toContainEqual(expect.stringMatching(/^The camera never moves/));
  });

  test.for([
    ['poses.txt', (poses) => poses.slice(1), /^poses.txt holds 48 numbers for 4 pictures/],
    ['poses.txt', (poses) => [['time', 'tx'], ...poses], /^poses.txt:1: "time" is not a number/],
    ['K.txt', () => '500 500 319.5 239.5', /^K.txt is not a camera matrix/],
    ['K.txt', undefined, /^Cannot read K.txt: no such file/],
  ])('a broken %s is a setback with no path, and `auto` does not pass over it', async ([name, content, message]) => {
    const { folder, at, poses } = smallRoom();
    if (content) write(at(name), content(poses));
    else rmSync(at(name));
    const { record, setback } = await reconstruct(folder, { geometry: 'auto' });
    expect([record, setback]).toEqual([{ error: setback }, expect.stringMatching(message)]);
    expect(setback).not.toMatch(/COLMAP|download/);
  });

  test('intrinsics for another size', async () => {
    const { folder, at } = smallRoom([0]);
    write(at('K.txt'), '1500 0 960\n0 1500 720\n0 0 1');
    expect((await reconstruct(folder)).record.error).toMatch(/intrinsics fit the size of neither/);
  });
});

test('poses and intrinsics as people save them read as the clean ones do', async () => {
  const { folder, at, poses } = smallRoom();
  const { record } = await reconstruct(folder);
  const lines = poses.map((pose) => pose.slice(0, 12).join(', '));
  write(at('poses.txt'), `\uFEFF# camera to world\r\n${lines.join('\r\n\r\n')}`);
  write(at('K.txt'), Buffer.from('\uFEFF[[500.\t0.\t319.5]\n [0. 5e2 239.5]\n [0. 0. 1.]]', 'utf16le'));
  expect((await reconstruct(folder)).record).toEqual({ ...record, coordinate_frame: expect.any(String) });
});
