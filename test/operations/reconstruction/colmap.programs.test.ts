import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SAMPLE_VIDEO, scratch, testData } from '../../support/environment';
import { reconstruct, smallRoom } from './support';
import { errorsOf, posesOf } from './walks';

test('COLMAP places a real walk that starts before a wall, and not mirrored in depth', async (context) => {
  const walk = testData(context, 'rgbd-hololens-dense');
  const { record } = await reconstruct(walk, { geometry: 'colmap' });
  expect(record).toMatchObject({ source: 'colmap', units: 'unscaled', metric_scale: null });
  const errors = errorsOf(record, posesOf(walk));
  expect(errors.placed).toBe(32);
  // A mirrored model is 60 degrees out.
  expect(errors.turn).toBeLessThan(10);
  expect(errors.gravity).toBeLessThan(5);
});

// Its accuracy varies from run to run, so that is left to the bench.
test("a video's samples, which barely overlap, are placed by the frames between them", async () => {
  const video = join(scratch(), 'walk.mp4');
  const everySixth = ['-vf', "select='not(mod(n,6))'", '-fps_mode', 'vfr', '-frames:v', '21', '-crf', '18'];
  execFileSync('ffmpeg', ['-v', 'error', '-i', SAMPLE_VIDEO, ...everySixth, video]);
  const { cloud } = await reconstruct(video, { geometry: 'colmap', count: 3 });
  expect(cloud.frames.map(({ positions }) => positions.length / 3 > 100)).toEqual([true, true, true]);
});

test('pictures with too little overlap give a record that says so', async () => {
  const { record, setback } = await reconstruct(smallRoom([0, 15, 31]).folder, { geometry: 'colmap' });
  expect([record.error, setback]).toEqual([expect.stringMatching(/too little overlap/), undefined]);
});
