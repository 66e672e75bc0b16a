import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';
import { Box3, Matrix3, Matrix4, Vector3 } from 'three';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { writeRgbd } from '../../scripts/sample/rgbd';
import { withStage } from '../../scripts/sample/stage';
import { visibleObjects } from '../../scripts/sample/truth';
import truth from '../fixtures/room-truth.json';
import { SAMPLE_VIDEO } from '../support/environment';

// Between them these show every object in the room.
const SAMPLES = [5, 13, 23, 32].map((sample) => truth.samples[sample - 1]);
const { width, height, fx, fy, cx, cy } = truth.intrinsics;
const TOLERANCE_METRES = 0.003;

const folder = mkdtempSync(join(tmpdir(), 'retac-test-'));
const objectIds = [];
let inventory;

beforeAll(() =>
  withStage(async (stage) => {
    const frames = SAMPLES.map(({ sourceFrame }) => sourceFrame);
    await writeRgbd(stage, frames, folder);
    for (const frame of frames) objectIds.push((await stage.surfaces(frame)).objectIds);
    inventory = stage.inventory;
  }),
);
afterAll(() => rmSync(folder, { recursive: true }));

const readTable = (name) =>
  readFileSync(join(folder, name), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(' ').map(Number));
const nthFile = (kind, index) => join(folder, kind, readdirSync(join(folder, kind)).sort()[index]);
const closeTo = (numbers) => numbers.map((number) => expect.closeTo(number, 5));

/** Every pixel's place in the world, from the written files alone. */
async function backProject(index) {
  const bytes = await sharp(nthFile('depth', index)).toColourspace('grey16').raw({ depth: 'ushort' }).toBuffer();
  const toRay = new Matrix3(...readTable('K.txt').flat()).invert();
  const pose = new Matrix4(...readTable('poses.txt')[index]);
  return Array.from({ length: width * height }, (_, i) =>
    new Vector3(i % width, Math.floor(i / width), 1)
      .applyMatrix3(toRay)
      .multiplyScalar(bytes.readUInt16LE(2 * i) / 1000)
      .applyMatrix4(pose),
  );
}

function farthestOutside({ center, size, yaw }, points) {
  const toLocal = new Matrix4()
    .makeRotationY(yaw)
    .setPosition(...center)
    .invert();
  const box = new Box3().setFromCenterAndSize(new Vector3(), new Vector3(...size));
  return points.reduce((most, point) => Math.max(most, box.distanceToPoint(point.clone().applyMatrix4(toLocal))), 0);
}

test('the room, intrinsics and poses are the committed ones', () => {
  expect(inventory).toEqual({
    room: truth.room,
    objects: truth.objects.map((object) => ({
      ...object,
      center: closeTo(object.center),
      size: closeTo(object.size),
      yaw: expect.closeTo(object.yaw, 5),
    })),
  });
  expect(readTable('K.txt').flat()).toEqual([fx, 0, cx, 0, fy, cy, 0, 0, 1]);
  expect(readTable('poses.txt')).toEqual(SAMPLES.map(({ pose }) => closeTo(pose)));
});

test('the samples checked here show every object', () => {
  const shown = new Set(objectIds.flatMap(visibleObjects).map(({ id }) => id));
  expect(shown).toEqual(new Set(truth.objects.map(({ id }) => id)));
});

describe.each(SAMPLES.map((sample, index) => ({ ...sample, index })))(
  'sample $sample',
  ({ index, sourceFrame, visible }) => {
    test('has the committed boxes and pixel counts', () => {
      // Another Chromium may decide a few edge pixels differently.
      const within = (margin, expected) => expect.toSatisfy((actual) => Math.abs(actual - expected) <= margin);
      expect(visibleObjects(objectIds[index])).toEqual(
        visible.map(({ id, box, pixels }) => ({
          id,
          box: box.map((edge) => within(1, edge)),
          pixels: within(5 + pixels / 100, pixels),
        })),
      );
    });

    test("has depth that falls inside each object's 3D box and reaches the floor", async () => {
      const points = await backProject(index);
      for (const { id } of visible) {
        const object = truth.objects.find((candidate) => candidate.id === id);
        const onObject = points.filter((_, i) => objectIds[index][i] === id);
        expect(farthestOutside(object, onObject), object.name).toBeLessThan(TOLERANCE_METRES);
      }
      expect(Math.abs(new Box3().setFromPoints(points).min.y)).toBeLessThan(TOLERANCE_METRES);
    });

    test('is the picture at that frame of the committed video', async () => {
      const rendered = await sharp(nthFile('images', index)).removeAlpha().raw().toBuffer();
      const select = ['-vf', `select=eq(n\\,${sourceFrame})`, '-frames:v', '1'];
      const output = ['-f', 'rawvideo', '-pix_fmt', 'rgb24', '-'];
      const decoded = execFileSync('ffmpeg', ['-v', 'error', '-i', SAMPLE_VIDEO, ...select, ...output]);
      const meanError = rendered.reduce((sum, value, i) => sum + Math.abs(value - decoded[i]), 0) / rendered.length;
      expect(meanError).toBeLessThan(3.5);
    });
  },
);
