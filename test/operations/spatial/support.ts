import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { invocationOf } from '../../../src/operations/acquire';
import { buildRecord } from '../../../src/operations/detection/record';
import { operationsFor } from '../../../src/operations/registry';
import { Toolbox } from '../../../src/operations/toolbox';
import { loadFrames } from '../../../src/runs/frames';
import { ROOT } from '../../support/paths';

export const ref = (id, field) => ({ ref: id, ...(field && { field }) });

/** Runs operations as a plan's steps. `records` are those that references may name, and `step` adds to them. */
export function workbench(records = {}, context = {}) {
  const settings = { detector: 'auto', ...context.settings };
  const tools = new Toolbox(operationsFor(settings), { frames: [], ...context, settings });
  const run = async (operation, args = {}) => {
    const invocation = invocationOf(tools, { id: 'step', operation, arguments: args }, (id) => records[id]);
    return (await tools.run(invocation, 'step')).record;
  };
  const step = async (id, operation, args) => (records[id] = await run(operation, args));
  return { tools, records, run, step };
}

/** A world with z up. */
export const METRIC = { coordinate_frame: 'room', units: 'meters', gravity: [0, 0, -1] };

export const ROOM = join(ROOT, 'media/sample/room');
export const TRUTH = JSON.parse(readFileSync(join(ROOT, 'test/fixtures/room-truth.json'), 'utf8'));

/** The record of a detector that finds what the renderer drew, if it is more than a sliver. */
export function trueDetections(objects) {
  const detections = TRUTH.samples.flatMap(({ sample, visible }) =>
    visible.flatMap(({ id, box, pixels }) => {
      const object = TRUTH.objects.find((one) => one.id === id).name;
      const isFound = objects.includes(object) && pixels > 400;
      return isFound ? { frame_id: sample, object, box, score: 0.99, detector: 'truth' } : [];
    }),
  );
  return buildRecord(
    objects,
    TRUTH.samples.map(({ sample }) => sample),
    detections,
  );
}

/** An object of the sample, as the renderer placed it. */
export function trueBox(name) {
  const { center, size, yaw } = TRUTH.objects.find((one) => one.name === name);
  const [cos, sin] = [Math.cos(yaw), Math.sin(yaw)];
  return {
    center,
    extent: size,
    axes: [
      [cos, 0, -sin],
      [0, 1, 0],
      [sin, 0, cos],
    ],
  };
}

/** A workbench on a video or a folder, whose reconstruction is the record `geometry`. */
export async function workbenchOn(media, { store, worker }, settings = {}) {
  const { frames, fingerprint } = await loadFrames([media], 32, { store, worker });
  const bench = workbench({}, { store, worker, frames, settings, media: { paths: () => [media], fingerprint } });
  await bench.step('geometry', 'reconstruct_geometry');
  return bench;
}
