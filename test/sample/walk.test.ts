import { statSync } from 'node:fs';
import { Matrix4, Quaternion, Vector3 } from 'three';
import { expect, test } from 'vitest';
import truth from '../fixtures/room-truth.json';
import { SAMPLE_VIDEO } from '../support/environment';

test('the video is under 1 MB', () => {
  expect(statSync(SAMPLE_VIDEO).size).toBeLessThan(1_000_000);
});

test('the camera moves between all neighbouring samples, and turns little enough for them to overlap', () => {
  const poses = truth.samples.map(({ pose }) => new Matrix4(...pose));
  const halfView = Math.atan(truth.intrinsics.cx / truth.intrinsics.fx);
  for (let i = 1; i < poses.length; i++) {
    const step = poses[i - 1].clone().invert().multiply(poses[i]);
    expect(new Vector3().setFromMatrixPosition(step).length()).toBeGreaterThan(0.03);
    expect(new Quaternion().setFromRotationMatrix(step).angleTo(new Quaternion())).toBeLessThan(halfView / 2);
  }
});

test('questions about the order of appearance have one answer', () => {
  const firstSample = (name) =>
    truth.samples.find(({ visible }) => visible.some(({ id }) => truth.objects[id - 1].name === name)).sample;
  const order = ['couch', 'potted plant', 'dining table', 'microwave', 'refrigerator', 'tv'].map(firstSample);
  for (let i = 1; i < order.length; i++) expect(order[i] - order[i - 1]).toBeGreaterThanOrEqual(2);
});
