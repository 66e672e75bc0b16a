import { expect, test } from 'vitest';
import { Store } from '../../../src/storage/store';
import { mostAtOnce } from '../../../src/worker/reconstruction/network/depth-anything';
import { commonSize } from '../../../src/worker/reconstruction/network/pictures';
import { windowsOf } from '../../../src/worker/reconstruction/network/windows';
import { errorsOf, ROOM } from '../../operations/reconstruction/walks';
import { scratch, testData } from '../../support/environment';
import { reconstructAround, walkFor } from './stand-in';

const around = (walk, seed, spoil) => reconstructAround(walk, seed, new Store(scratch()), spoil);
const upTo = (count) => [...Array(count).keys()];

test('around the stand-in, the dense walk is within 5 cm and its scale within 3%', async (context) => {
  const walk = await walkFor(testData(context, 'rgbd-hololens-dense'));
  for (const seed of [1, 2]) {
    const { record, windows } = await around(walk, seed);
    const errors = errorsOf(record, walk.poses);
    expect([windows.length, errors.placed, record.units]).toEqual([5, 32, 'meters']);
    expect(errors.path).toBeLessThan(0.05);
    expect(Math.abs(errors.scale - 1)).toBeLessThan(0.03);
    expect(errors.gravity).toBeLessThan(2);
    expect(record.notes).toEqual([expect.stringMatching(/^Metres are estimated, not measured/)]);
  }
});

test('a shared frame whose depth is wrong in one window does not bend the path', async () => {
  const walk = await walkFor(ROOM, upTo(13));
  const { record } = await around(walk, 3, (window, { predicted_depth }) => {
    if (window === 1) for (let i = 0; i < walk.size.width * walk.size.height * 0.7; i++) predicted_depth[i] *= 1.5;
  });
  expect(errorsOf(record, walk.poses).path).toBeLessThan(0.03);
});

test('windows that disagree are not joined, and a camera that is not finite is left out', async () => {
  const walk = await walkFor(ROOM, upTo(13));
  const { record } = await around(walk, 4, (window, { predicted_depth, extrinsics }, random) => {
    if (window === 1) for (const i of predicted_depth.keys()) predicted_depth[i] *= 8 ** random.uniform();
    if (window === 1) extrinsics[12 * 7] = NaN;
  });
  expect(record.notes[0]).toBe('Not placed, since there is too little overlap with the rest: frames 9 to 13.');
  expect(errorsOf(record, walk.poses)).toMatchObject({ placed: 8, path: expect.closeTo(0, 1) });
});

test('a single still is placed in metres, and one that overlaps no other is called a guess', async () => {
  const { record } = await around(await walkFor(ROOM, [4]), 5);
  expect([record.units, record.notes[0]]).toEqual(['meters', 'Metres are estimated, not measured.']);
  const { record: apart } = await around(await walkFor(ROOM, [0, 1, 26]), 6);
  expect(apart.notes[0]).toBe(
    'Placed by guesswork, since there is too little overlap with the frames before: frame 3.',
  );
});

test.for([
  [640, 480],
  [1080, 1920],
  [500, 500],
  [4000, 100],
])('no attention tensor passes 1.5 GB for frames of %i by %i, and windows share three frames', ([width, height]) => {
  const size = commonSize([{ width, height }]);
  const views = mostAtOnce(size);
  expect(6 * 4 * (views * ((size.width * size.height) / 14 ** 2 + 1)) ** 2).toBeLessThanOrEqual(1.5e9);
  for (const count of [1, views, views + 1, 32, 301]) {
    const windows = windowsOf(upTo(count), views);
    expect(new Set(windows.flat())).toEqual(new Set(upTo(count)));
    expect(Math.max(...windows.map(({ length }) => length))).toBeLessThanOrEqual(views);
    windows.slice(1).forEach(([first], i) => expect(windows[i].at(-1) - first).toBeGreaterThanOrEqual(2));
  }
});
