import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SAMPLE_VIDEO, scratch } from '../../support/environment';
import { reconstruct, smallRoom } from './support';
import { errorsOf, posesOf, ROOM } from './walks';

test("COLMAP places a video's samples by the frames between them", async () => {
  // 21 frames, whose first, middle and last are the sample's 1st, 6th and 12th.
  const video = join(scratch(), 'walk.mp4');
  const chosen = "select='eq(n,57)+eq(n,127)+lt(n,57)*not(mod(n,6))+between(n,64,120)*not(mod(n-64,7))'";
  execFileSync('ffmpeg', ['-v', 'error', '-i', SAMPLE_VIDEO, '-vf', chosen, '-fps_mode', 'vfr', '-crf', '18', video]);
  const { record, cloud } = await reconstruct(video, { geometry: 'colmap', count: 3 });
  expect(record).toMatchObject({ source: 'colmap', units: 'unscaled', metric_scale: null });
  const errors = errorsOf(
    record,
    [0, 5, 11].map((index) => posesOf(ROOM)[index]),
  );
  expect(errors.placed).toBe(3);
  expect(errors.turn).toBeLessThan(5);
  expect(errors.gravity).toBeLessThan(5);
  expect(cloud.frames.map(({ positions }) => positions.length / 3 > 100)).toEqual([true, true, true]);
});

test('pictures with too little overlap give a record that says so', async () => {
  const { record, setback } = await reconstruct(smallRoom([0, 15, 31]).folder, { geometry: 'colmap' });
  expect([record.error, setback]).toEqual([expect.stringMatching(/too little overlap/), undefined]);
});
