// What follows the reconstruction, on the sample's 32 frames with depth.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { median } from 'simple-statistics';
import { ModelDirectory } from '../../src/models/directory';
import { storeOf } from '../../src/runs/host';
import { recompute } from '../../src/runs/recompute';
import { startRun } from '../../src/runs/start';
import { viewOf } from '../../src/runs/view';
import { Worker } from '../../src/worker/client';
import { ref, ROOM, workbenchOn } from '../operations/spatial/support';
import { WORKER_SCRIPT } from '../support/paths';

const LAPS = 10;
const OBJECTS = ['couch', 'tv', 'refrigerator', 'chair', 'clock'];

async function timed(what, work) {
  const taken = [];
  for (let lap = 0; lap < LAPS; lap++) {
    const start = performance.now();
    await work(lap);
    taken.push(performance.now() - start);
  }
  console.log(`| ${what} | ${taken[0].toFixed(0)} | ${median(taken.slice(1)).toFixed(0)} |`);
}

export default async function bench() {
  const folder = mkdtempSync(join(tmpdir(), 'retac-bench-'));
  const worker = new Worker(WORKER_SCRIPT);
  const models = new ModelDirectory({ environment: {}, profilesFile: join(folder, 'models.json'), remedies: {} });
  const host = { folder, worker, models };
  try {
    const { step } = await workbenchOn(ROOM, { store: storeOf(host), worker });
    const { detections } = await step('boxes', 'object_detection', { objects: OBJECTS });
    const [geometry_step, locations] = [ref('geometry'), ref('localize_objects')];
    console.log(
      `| With ${detections.length} boxes of ${OBJECTS.length} kinds | First, ms | Median after, ms |\n|---|---|---|`,
    );
    for (const [operation, args] of Object.entries({
      localize_objects: { detection_step: ref('boxes'), geometry_step },
      associate_instance: { locations },
      object_extent: { object: 'couch', locations },
      compute_distance: { a: 'couch', b: 'tv', locations },
      compute_closest_point_distance: { object_a: 'couch', object_b: 'chair', nearest: true, locations },
      observer_pose: { observer: 'couch', facing: 'tv', locations },
      compute_rel_dir: { target: 'clock', observer: 'couch', forward: ref('observer_pose', 'forward'), locations },
      project_to_observer: { points: locations, pose: ref('observer_pose') },
      classify_dir: { point: ref('project_to_observer', 'observer_coordinates.9') },
      project_to_bev: { points: locations },
      cluster_detections: { points: locations, radius: 0.3 },
      floor_area: { geometry_step },
      camera_trajectory: { geometry_step },
    })) {
      await timed(`\`${operation}\``, async () => {
        const { error } = await step(operation, operation, args);
        if (error) throw new Error(error);
      });
    }

    const out = join(folder, 'run.retac');
    const question = 'How far is the couch from the tv?';
    const { history, branch } = await startRun(host, {
      media: [ROOM],
      question,
      choices: [],
      out,
      options: { model: 'rules' },
    });
    const record = viewOf(history, branch).nodes.find(({ id }) => id === 'record/s1').value;
    const index = record.detections.findIndex(({ frame_id }) => frame_id === 3);
    const [x0, y0, x1, y1] = record.detections[index].box;
    const answers = new Set();
    await timed('Moving a box, to a new answer by the rules', async (lap) => {
      const edit = { node: 'record/s1', path: `detections.${index}.box`, value: [x0, y0, x1, y1 - 12 * (lap + 1)] };
      answers.add((await recompute(host, out, { edits: [edit] })).result.answer);
    });
    if (answers.size < 2) throw new Error('The answer did not follow the box.');
  } finally {
    worker.stop();
    rmSync(folder, { recursive: true, force: true });
  }
}
