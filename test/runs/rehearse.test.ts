import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { recompute } from '../../src/runs/recompute';
import { rehearse } from '../../src/runs/rehearse';
import { viewOf } from '../../src/runs/view';
import { readRun } from '../../src/storage/run-reader';
import { desk, scriptWith, settings, takeCalls } from '../support/desk';
import { scratch } from '../support/environment';
import { sighting } from '../support/misreading';
import { spaceSample } from '../support/space-sample';

async function sample() {
  const folder = scratch();
  const file = spaceSample(folder, 'distance.retac');
  const host = { ...(await desk()).host, folder, tools: undefined };
  return { host, run: { file, history: readRun(file) } };
}

test('a moved box gives the answer that a recompute then gives, and leaves no trace', async () => {
  const { host, run } = await sample();
  const [bytes, known] = [readFileSync(run.file), run.history.results.size];
  const change = { edits: settings('record/s1', { 'detections.0.box': [250, 268, 640, 480] }) };
  const { changed, result } = await rehearse(host, run, change);
  expect([readFileSync(run.file).equals(bytes), run.history.results.size]).toEqual([true, known]);
  // The coffee table stands about a metre before the couch.
  expect(Number(viewOf(run.history).branch.result.answer) - Number(result.answer)).toBeGreaterThan(0.5);

  const made = await recompute(host, run.file, change);
  const { nodes } = viewOf(made.history);
  expect(made.result).toEqual(result);
  expect(changed['record/s5@0'].figure).toEqual(nodes.find(({ id }) => id === 'record/s5').figure);
  expect(
    nodes.filter(({ kind, outcome }) => kind === 'record' && outcome === 'ran').map(({ effect }) => effect.name),
  ).toEqual(['localize_objects', 'associate_instance', 'compute_closest_point_distance']);
});

test('it stops before a detector', async () => {
  const { host, run } = await sample();
  const edits = settings('step/s1', { 'arguments.box_threshold': 0.3 });
  const { changed, result } = await rehearse(host, run, { edits });
  expect([result, Object.keys(changed).filter((ref) => ref.startsWith('record'))]).toEqual([null, []]);
});

test("it calls no language model, and no tool of the user's", async () => {
  const { ask, host, file, endpoint, server } = await desk();
  const { history } = await ask();
  takeCalls(endpoint);
  server.calls.length = 0;
  for (const edits of [
    settings('record/s1', { detections: [] }),
    settings('step/s1', { 'arguments.objects': ['lamp'] }),
  ])
    expect((await rehearse(host, { file, history }, { edits })).result).toBeNull();
  expect([takeCalls(endpoint), server.calls]).toEqual([[], []]);
});

test("a tool of the user's is not called, though the operation that it replaces would be", async () => {
  const step = { id: 's1', operation: 'inspect_frames', arguments: {}, targets: ['r3'], expected_output: 'The stool' };
  const { ask, host, file, server } = await desk({
    script: scriptWith({
      planner: () => ({ steps: [step] }),
      perceiver: () => ({ evidence: [sighting('r3', 'stool', 4)] }),
    }),
    tools: { inspect_frames: { run: () => ({ frame_ids: [4] }) } },
  });
  const { history } = await ask();
  expect(server.calls.splice(0)).not.toEqual([]);
  await rehearse(host, { file, history }, { edits: settings('step/s1', { arguments: { frame_ids: [5] } }) });
  expect(server.calls).toEqual([]);
});
