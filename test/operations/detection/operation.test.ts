import { writeFileSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { objectDetection } from '../../../src/operations/detection/operation';
import { Store } from '../../../src/storage/store';
import { scratch } from '../../support/environment';

const [CHAIR, COUCH] = [62, 63];
const frames = [1, 2, 3].map((id) => ({ id, width: 200, height: 100, digest: String(id).repeat(64) }));
const SEEN = {
  1: [{ label: CHAIR, score: 0.4, box: [0, 0, 0.5, 0.5] }],
  2: [{ label: CHAIR, score: 0.9, box: [-0.1, 0.25, 0.5, 1.2] }],
  3: [{ label: COUCH, score: 0.85, box: [0, 0, 1, 1] }],
};

/** A scene whose worker is scripted. `sent` lists what each job was given: frames for DETR, names for OWLv2. */
function scene(faults = {}) {
  const sent = [];
  const reports = [];
  const worker = {
    async call(job, input, { report }) {
      if (faults[job]) return { setback: faults[job] };
      if (job === 'perception.owlv2') {
        sent.push(input.queries.map(({ phrase }) => phrase));
        const finds = [{ object: input.queries[0].object, score: 0.3, box: [0, 0, 0.1, 0.1] }];
        input.frames.forEach((_, image) => report({ partial: { image, device: 'cpu', finds } }));
        return { output: { tooLong: input.queries.map(({ object }) => object).filter((name) => name.length > 50) } };
      }
      const ids = input.images.map((file) => Number(basename(file)[0]));
      sent.push(ids);
      for (const [image, id] of ids.entries()) {
        if (faults.killAt === id) throw new Error('killed');
        report({ partial: { image, device: 'cpu', boxes: SEEN[id] } });
      }
      return {};
    },
  };
  const store = new Store(scratch());
  const report = (progress) => reports.push(progress);
  const run = (args, settings = { detector: 'detr' }) =>
    objectDetection.run(args, { frames, settings, store, worker, report });
  return { run, sent, reports, store };
}

test('gives boxes in pixels, inside the frame, under the name that was asked, and reports them frame by frame', async () => {
  const { run, reports } = scene();
  const { record, setback } = await run({ objects: ['Chairs', 'sofa', 'stool', 'sofa'] });
  const chair = { frame_id: 2, object: 'Chairs', box: [0, 25, 100, 100], score: 0.9, detector: 'detr' };
  const sofa = { frame_id: 3, object: 'sofa', box: [0, 0, 200, 100], score: 0.85, detector: 'detr' };
  expect(objectDetection.record.parse(record)).toEqual({
    frame_ids: [1, 2, 3],
    detections: [chair, sofa],
    earliest_detection_frame: 2,
    first_frames: { Chairs: 2, sofa: 3 },
    unsearched: [{ object: 'stool', reason: expect.stringContaining('owlv2') }],
    devices: { detr: 'cpu' },
  });
  expect(setback).toBeUndefined();
  expect(reports.map(({ done, total, partial }) => [done, total, partial])).toEqual([
    [1, 3, []],
    [2, 3, [chair]],
    [3, 3, [sofa]],
  ]);
});

test('no frame goes through the network twice, whatever the name or threshold, even for steps run together', async () => {
  const { run, sent } = scene();
  await Promise.all([run({ objects: ['couch'], frame_ids: [3, 1] }), run({ objects: ['bed'] })]);
  const { record } = await run({ objects: ['chair'], box_threshold: 0.3 });
  expect(record.first_frames).toEqual({ chair: 1 });
  expect(sent.flat()).toEqual([1, 3, 2]);
});

test("a step's first frame does not wait for an earlier step's last", async () => {
  const { run, reports } = scene();
  await Promise.all([run({ objects: ['bed'] }), run({ objects: ['chair'] })]);
  expect(reports.slice(0, 2).map(({ message }) => message)).toEqual(['Looking for bed', 'Looking for chair']);
});

test('a killed search goes on from the frame that it had reached', async () => {
  const faults = { killAt: 3 };
  const { run, sent } = scene(faults);
  await expect(run({ objects: ['chair'] })).rejects.toThrow('killed');
  delete faults.killAt;
  await run({ objects: ['chair'] });
  expect(sent).toEqual([[1], [2, 3], [3]]);
});

test('a damaged cache entry and another precision are both misses', async () => {
  const { run, sent, store } = scene();
  await run({ objects: ['chair'], frame_ids: [1] });
  const folder = join(store.root, 'cache/detr');
  writeFileSync(join(folder, readdirSync(folder)[0]), '{"dev');
  await run({ objects: ['chair'], frame_ids: [1] });
  await run({ objects: ['chair'], frame_ids: [1] }, { detector: 'detr', precision: 'fp32' });
  expect(sent).toEqual([[1], [1], [1]]);
});

test('auto sends only the names that DETR never learnt to OWLv2, and owlv2 sends all', async () => {
  const { run, sent } = scene();
  const long = 'very '.repeat(12) + 'long';
  const { record } = await run({ objects: ['chair', 'The Ottoman', long], frame_ids: [2] }, { detector: 'auto' });
  expect(record.detections.map(({ object, detector }) => [object, detector])).toEqual([
    ['chair', 'detr'],
    ['The Ottoman', 'owlv2'],
  ]);
  expect(record.unsearched).toEqual([{ object: long, reason: expect.stringContaining('too long') }]);
  await run({ objects: ['chair'] }, { detector: 'owlv2' });
  expect(sent).toEqual([[2], ['a photo of an ottoman', `a photo of a ${long}`], ['a photo of a chair']]);
});

test("missing weights leave only that detector's names unsearched", async () => {
  const { run } = scene({ 'perception.owlv2': 'No weights.' });
  const { record, setback } = await run({ objects: ['stool', 'chair'] }, { detector: 'auto' });
  expect(record.first_frames).toStrictEqual({ chair: 2 });
  expect(record.unsearched).toEqual([{ object: 'stool', reason: 'No weights.' }]);
  expect(setback).toBe('No weights.');
});

test('cached frames alone never pass for a whole search', async () => {
  const faults = {};
  const { run } = scene(faults);
  await run({ objects: ['chair'], frame_ids: [2] });
  faults['perception.detr'] = 'No weights.';
  expect((await run({ objects: ['chair'] })).record).toMatchObject({ detections: [], earliest_detection_frame: null });
});

test('the version changes with the settings that can change the record, and with no others', () => {
  const version = (object, settings) => objectDetection.version({ objects: [object] }, { frames, settings });
  const usual = version('chair', { detector: 'auto' });
  expect(version('chair', { detector: 'detr', device: 'auto', precision: 'int8' })).toEqual(usual);
  for (const change of [{ detector: 'owlv2' }, { precision: 'fp32' }, { device: 'cuda' }]) {
    expect(version('chair', { detector: 'auto', ...change })).not.toEqual(usual);
  }
  expect(version('stool', { detector: 'auto', precision: 'fp32' })).toEqual(version('stool', { detector: 'auto' }));
  expect(version('stool', { detector: 'detr' })).not.toEqual(version('stool', { detector: 'auto' }));
});
