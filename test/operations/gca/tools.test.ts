import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { Euler, MathUtils, Matrix4, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { angleBetween, fromAxes } from '../../../src/geometry/vectors';
import { gcaDesk, solving, step } from '../../agents/gca/support';
import { retac } from '../../support/cli';
import { scratch, testData } from '../../support/environment';
import { near } from '../../support/poses';
import { QUESTIONS, ROOM, TRUTH } from '../../support/scripted-gca';

test('camera motion agrees with the true poses on every neighbouring pair of a real walk', async (context) => {
  const walk = testData(context, 'rgbd-hololens-dense');
  const lines = readFileSync(join(walk, 'poses.txt'), 'utf8').trim().split('\n');
  const poses = lines.map((line) => new Matrix4().set(...line.trim().split(/\s+/).map(Number)));
  const motions = poses
    .slice(1)
    .map((_, at) =>
      step(`m${at}`, 'camera_motion', { geometry_step: { ref: 'g' }, from_frame: at + 1, to_frame: at + 2 }),
    );
  const folder = scratch();
  writeFileSync(join(folder, 'plan.json'), JSON.stringify({ steps: [step('g', 'reconstruct_geometry'), ...motions] }));
  const records = (await retac(folder, ['op', '--plan', 'plan.json', walk])).json();

  expect(motions).toHaveLength(31);
  motions.forEach(({ id }, at) => {
    const between = poses[at]
      .clone()
      .invert()
      .multiply(poses[at + 1]);
    const [tilt_deg, pan_deg, roll_deg] = new Euler()
      .setFromRotationMatrix(between, 'YXZ')
      .toArray()
      .map(MathUtils.radToDeg);
    const translation = new Vector3().setFromMatrixPosition(between).toArray();
    expect(records[id]).toMatchObject(near({ pan_deg, tilt_deg, roll_deg, translation, units: 'meters' }, 2));
  });
});

test('"retac op" refuses an operation that needs a model, with the remedy', async () => {
  const { status, stderr } = await retac(scratch(), [
    'op',
    'read_text',
    ROOM,
    '--frames',
    '2',
    '--args',
    '{"frame_ids": [1]}',
  ]);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/read_text asks a language model.*--tools/)]);
});

test("a right word for an object's facing is snapped to its true front, and a corrected word turns it", async () => {
  const names = ['couch', 'tv', 'refrigerator', 'microwave', 'bookshelf', 'counter', 'tv stand'];
  const steps = names.flatMap((object, at) => [
    step(`p${at}`, 'object_points', { object, detection_step: { ref: 'd' }, geometry_step: { ref: 'g' } }),
    step(`o${at}`, 'object_pose', { points_step: { ref: `p${at}` } }),
  ]);
  const at = await gcaDesk({
    solver: solving([step('d', 'object_detection', { objects: names }), step('g', 'reconstruct_geometry'), ...steps]),
  });
  const run = await at.ask(QUESTIONS.camera);
  const { pose } = TRUTH.samples[0];
  const firstCamera = [0, 1, 2].map((axis) => [pose[axis], pose[4 + axis], pose[8 + axis]]);
  const errors = names.map((name, index) => {
    const { yaw } = TRUTH.objects.find((object) => object.name === name);
    const { forward } = run.node(`record/o${index}`).value;
    return angleBetween(fromAxes(firstCamera, forward), [Math.sin(yaw), 0, Math.cos(yaw)]);
  });
  expect(Math.max(...errors)).toBeLessThan(3);

  const before = run.node('record/o0').value;
  expect(before.estimate).toBe(true);
  const after = (await at.edit('facing/o0', { facing: 'away' })).node('record/o0').value;
  expect(angleBetween(before.forward, after.forward)).toBeGreaterThan(170);
  const turned = (await at.edit('record/o0', { forward: before.right })).node('record/o0').value;
  expect(turned.right).toEqual(
    near(
      before.forward.map((part) => -part),
      2,
    ),
  );
});

test('read_text shows the model the crop alone, enlarged', async () => {
  const { box } = TRUTH.samples[12].visible.find(({ id }) => TRUTH.objects[id - 1].name === 'clock');
  const steps = [
    step('t', 'read_text', { frame_ids: [13], box }),
    step('off', 'read_text', { frame_ids: [1], box: [-9, 900, 9e9, 901] }),
  ];
  const at = await gcaDesk({ solver: solving(steps), reader: () => ({ text: '12 1 2 3' }) });
  const run = await at.ask(QUESTIONS.camera);
  expect([run.status, run.node('record/t').value.text]).toEqual(['ANSWERED', '12 1 2 3']);
  const [, { image_url }] = at.endpoint.calls.find(({ role, frames }) => role === 'reader' && frames[0] === 13).body
    .messages[0].content;
  const { data, info } = await sharp(Buffer.from(image_url.url.split(',')[1], 'base64'))
    .greyscale()
    .raw()
    .toBuffer({ resolveWithObject: true });
  // The clock's white face fills the middle, between black bars.
  expect([info.width, data[240 * 640 + 5] < 20, data[330 * 640 + 320] > 180]).toEqual([640, true, true]);
});
