import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Tensor } from 'onnxruntime-node';
import sharp from 'sharp';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scalesOfFrames } from '../../../src/worker/reconstruction/network/scale';
import { gcaDesk, solving, step } from '../../agents/gca/support';
import { QUESTIONS, ROOM, TRUTH } from '../../support/scripted-gca';

/** In MoGe-2's place: each frame's exact depth, in a unit and from an origin of its own, as the network gives it. */
const standIn = (frames) => ({
  async run({ image: { dims } }) {
    const [height, width] = dims.slice(2);
    const file = join(ROOM, 'depth', readdirSync(join(ROOM, 'depth'))[frames.shift().id - 1]);
    const millimetres = new Uint16Array(
      (await sharp(file).toColourspace('grey16').raw({ depth: 'ushort' }).toBuffer()).buffer,
    );
    const points = new Float32Array(3 * width * height);
    for (let at = 0; at < width * height; at++) {
      const [x, y] = [(((at % width) + 0.5) * 640) / width, ((Math.floor(at / width) + 0.5) * 480) / height];
      const z = millimetres[Math.floor(y) * 640 + Math.floor(x)] / 4000;
      points.set([((x - 320) * z) / 500, ((y - 240) * z) / 500, z - 0.2], 3 * at);
    }
    const floats = (values) => new Tensor(Float32Array.from(values));
    return { points: floats(points), mask: floats(Array(width * height).fill(1)), metric_scale: floats([4]) };
  },
});

async function measure(options, scalesOf) {
  const geometry_step = { ref: 'g' };
  const motion = step('m', 'camera_motion', { geometry_step, from_frame: 1, to_frame: 32 });
  const at = await gcaDesk({
    solver: solving([step('g', 'reconstruct_geometry'), step('k', 'metric_scale', { geometry_step }), motion]),
  });
  const { worker } = at.host;
  const call = worker.call.bind(worker);
  const spy = vi
    .spyOn(worker, 'call')
    .mockImplementation((job, input, ...rest) =>
      job === 'reconstruction.scalesOf' ? scalesOf(input) : call(job, input, ...rest),
    );
  onTestFinished(() => spy.mockRestore());
  const run = await at.ask(QUESTIONS.camera, options);
  return { ...run, scale: run.node('record/k').value, distance: run.node('record/m').value.distance };
}

const [first, last] = [TRUTH.samples[0].pose, TRUTH.samples[31].pose];
const TRUE_DISTANCE = Math.hypot(...[3, 7, 11].map((at) => first[at] - last[at]));

test('turns the lengths of an unscaled reconstruction into metres', async () => {
  const { scale, distance } = await measure({ preset: 'paper' }, async ({ soundings }) => ({
    output: await scalesOfFrames(standIn(soundings.map(({ frame }) => frame)), soundings, () => {}),
  }));
  expect(distance).not.toBeCloseTo(TRUE_DISTANCE, 0);
  expect(scale).toMatchObject({ metres_per_unit: expect.closeTo(TRUE_DISTANCE / distance, 1), estimate: true });
});

test('runs no network on a reconstruction that is in metres', async () => {
  expect((await measure({}, undefined)).scale).toMatchObject({ metres_per_unit: 1, estimate: false });
});

test('without the weights, says so and keeps no result', async () => {
  const { scale, view } = await measure({ preset: 'paper' }, async () => ({ setback: 'No weights.' }));
  expect([scale, view.warnings]).toEqual([{ error: 'No weights.' }, ['No weights.']]);
});
