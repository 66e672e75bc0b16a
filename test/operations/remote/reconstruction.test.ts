import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { digestOfBytes } from '../../../src/graph/digest';
import { operationsFor } from '../../../src/operations/registry';
import { ToolServer } from '../../../src/operations/remote/server';
import { Store } from '../../../src/storage/store';
import { scratch } from '../../support/environment';
import { toolServer } from '../../support/tool-server';
import { sceneOf, smallRoom } from '../reconstruction/support';
import { errorsOf, extrinsicsOf, posesOf, readRows } from '../reconstruction/walks';

/** A tool that gives the sample's own cameras and depth, in a unit of half a metre. */
async function served(spoil = {}) {
  const { folder, at, stems } = smallRoom();
  const poses = posesOf(folder);
  const maps = stems.map((stem) => readFileSync(at(`depth/${stem}.png`)));
  const reply = {
    camera_extrinsics: poses.map((pose, i) =>
      i === 1 ? null : extrinsicsOf(pose).map((row) => row.with(3, 2 * row[3])),
    ),
    camera_intrinsics: poses.map(() => readRows(at('K.txt'))),
    depth: maps.map((map) => digestOfBytes(map)),
    depth_step: 0.002,
    metric_scale: 0.5,
  };
  const tools = await toolServer({
    reconstruct_geometry: {
      inputSchema: { type: 'object', properties: { frames: {} } },
      run: () => ({ ...reply, ...spoil }),
    },
    missing_frames: { run: () => ({ digests: [] }) },
    get_blob: {
      run: ({ digest }) => ({ base64: spoil.base64 ?? maps[reply.depth.indexOf(digest)].toString('base64') }),
    },
  });
  const scene = await sceneOf(folder, { store: new Store(scratch()) });
  onTestFinished(tools.close);
  async function run(args, settings) {
    const server = new ToolServer({ address: tools.url, folder });
    const operations = operationsFor({ detector: 'auto', tools: await server.catalogue() }, server);
    expect(operations.map(({ name }) => name)).not.toContain('get_blob');
    const operation = operations.find(({ name }) => name === 'reconstruct_geometry');
    return operation
      .run(args, { ...scene, settings: { ...scene.settings, ...settings } })
      .finally(() => server.close());
  }
  const calls = (name) => tools.calls.filter((call) => call.name === name);
  return { run, tools, calls, poses };
}

test("a tool's cameras and depth become the record; it is asked once, and each map travels once", async () => {
  const { run, tools, calls, poses } = await served();
  const { record } = await run({});
  expect(record).toMatchObject({
    source: 'tool test-tools',
    units: 'meters',
    metric_scale: 0.5,
    notes: ['Not placed by the tool: frame 2.'],
  });
  expect(errorsOf(record, poses)).toMatchObject({
    placed: 3,
    path: expect.closeTo(0, 3),
    gravity: expect.closeTo(0, 0),
  });
  expect((await run({ frame_ids: [3] })).record).toMatchObject({ cloud: record.cloud, frame_ids: [3] });
  expect((await run({}, { preset: 'paper' })).record).toMatchObject({ units: 'unscaled', gravity: null });
  expect(calls('reconstruct_geometry').map((call) => call.arguments.frames.length)).toEqual([4]);

  tools.version = '2';
  await run({});
  expect([calls('reconstruct_geometry').length, calls('get_blob').length]).toEqual([2, 3]);
});

test.for([
  [{ depth: [] }, /reconstruct_geometry is malformed: depth: /],
  [{ camera_extrinsics: Array(4).fill(Array(3).fill([1, 1, 1, 0])) }, /camera_extrinsics.0: .* no rotation/],
  [{ base64: 'AAAA' }, /get_blob is malformed: base64: it has another SHA-256/],
])('a wrong reply is a setback that names the field (%#)', async ([spoil, message]) => {
  const { record, setback } = await (await served(spoil)).run({});
  expect([record, setback]).toEqual([{ error: setback }, expect.stringMatching(message)]);
});
