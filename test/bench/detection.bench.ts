import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DETR } from '../../src/operations/detection/checkpoints';
import { detr } from '../../src/operations/detection/detr';
import { detectionWith, objectDetection } from '../../src/operations/detection/operation';
import { owlv2 } from '../../src/operations/detection/owlv2';
import { loadFrames } from '../../src/runs/frames';
import { Store } from '../../src/storage/store';
import { Worker } from '../../src/worker/client';
import { weightFile } from '../../src/worker/perception/weights';
import { SAMPLE_VIDEO, WORKER_SCRIPT } from '../support/environment';
import { averagePrecision, cocoPhotos, detrBoxes } from '../worker/perception/coco';
import { randomOwlv2 } from '../worker/perception/owlv2-checkpoint';
import { python } from '../worker/perception/support';
import { transformersJs, VERSION } from './peers/transformers-js';

const FRAMES = 32;
/** The peers take as long over every frame, so fewer give the same median. */
const PEER_FRAMES = { detr: 10, owlv2: 3 };
/** OWLv2 takes seconds a frame. */
const OWLV2_FRAMES = 8;

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
const secondsPerFrame = (finished) => median(finished.slice(1).map((time, i) => time - finished[i])) / 1000;
const gigabytes = (bytes) => `${(bytes / 1e9).toFixed(2)} GB`;
const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);

function table(...headings) {
  row(...headings);
  row(...headings.map(() => '---'));
}

/** The worker's peak and this process's present size. Linux only. */
function memory(worker) {
  const status = readFileSync(`/proc/${worker.current.child.pid}/status`, 'utf8');
  return gigabytes(Number(/VmHWM:\s*(\d+)/.exec(status)[1]) * 1024 + process.memoryUsage.rss());
}

/** The sample video's frames in an empty store, and the worker that sampled them, as in a first run. */
async function withScene(modelFolder, use, count = FRAMES) {
  const store = new Store(mkdtempSync(join(modelFolder, 'store-')));
  const worker = new Worker(WORKER_SCRIPT);
  try {
    const { frames } = await loadFrames([SAMPLE_VIDEO], count, { store, worker });
    async function search(operation, objects, settings) {
      const finished = [];
      const report = ({ partial }) => partial && finished.push(performance.now());
      const start = performance.now();
      const context = { frames, store, worker, modelFolder, settings, report };
      const { record, setback } = await operation.run({ objects }, context);
      if (setback) throw new Error(setback);
      return { record, milliseconds: performance.now() - start, perFrame: secondsPerFrame(finished) };
    }
    await use({ worker, search, files: frames.map(({ digest }) => store.blobPath(digest)) });
  } finally {
    worker.stop();
  }
}

async function accuracy(worker, precision, modelFolder) {
  if (!process.env.RETAC_TEST_DATA) return 'needs RETAC_TEST_DATA';
  const photos = cocoPhotos(join(process.env.RETAC_TEST_DATA, 'coco-val2017'));
  const boxes = await detrBoxes(worker, { checkpoint: DETR, modelFolder, images: photos.files, precision });
  return averagePrecision(photos, boxes).toFixed(3);
}

async function benchDetr(modelFolder, weights) {
  const peer = await transformersJs(weights);
  table('DETR', 'Seconds a frame', 'Times transformers.js', 'Times PyTorch', 'Peak memory', 'COCO AP');
  let peers;
  const figures = (perFrame) => [perFrame.toFixed(3), ...peers.map((theirs) => (theirs / perFrame).toFixed(1))];
  await withScene(modelFolder, async (scene) => {
    const files = scene.files.slice(0, PEER_FRAMES.detr);
    const { finished, peakBytes, boxes } = peer(files);
    if (boxes === 0) throw new Error('transformers.js found nothing: its export is broken.');
    peers = [finished, await python('detr_torch.py', ['time', weights, ...files])].map(secondsPerFrame);
    row(`transformers.js ${VERSION}, fp32`, ...figures(peers[0]), gigabytes(peakBytes), '');
    row('PyTorch, fp32', ...figures(peers[1]), '', '');
  });
  for (const precision of ['int8', 'fp32']) {
    await withScene(modelFolder, async ({ worker, search }) => {
      const { perFrame } = await search(objectDetection, ['chair'], { detector: 'detr', device: 'cpu', precision });
      row(`ReTAC, ${precision}`, ...figures(perFrame), memory(worker), await accuracy(worker, precision, modelFolder));
    });
  }
}

async function benchOwlv2(modelFolder) {
  const { checkpoint, inPyTorch } = await randomOwlv2(modelFolder, 'full');
  const operation = detectionWith([detr(DETR), owlv2(checkpoint)]);
  const settings = { detector: 'auto', device: 'cpu' };
  async function measure({ worker, search, files }) {
    const theirs = await inPyTorch(['a photo of a stool'], files.slice(0, PEER_FRAMES.owlv2));
    const baseline = median(theirs.map(({ seconds }) => seconds));
    await search(operation, ['chair'], settings);
    const { perFrame } = await search(operation, ['stool'], settings);
    table('OWLv2, full size with random weights', 'Seconds a frame', 'Times as fast', 'Peak memory, with DETR loaded');
    row('PyTorch', baseline.toFixed(2), '1.0', '');
    row('ReTAC', perFrame.toFixed(2), (baseline / perFrame).toFixed(1), memory(worker));

    console.log();
    table(`A new name on ${OWLV2_FRAMES} frames already seen`, 'Milliseconds');
    const newName = async (name) => (await search(operation, [name], settings)).milliseconds;
    const warm = [];
    for (const name of ['door', 'lamp', 'table', 'mirror', 'desk']) warm.push(await newName(name));
    row('OWLv2', median(warm).toFixed(0));
    worker.stop();
    row('OWLv2, starting the worker first', (await newName('window')).toFixed(0));
    row('DETR', (await newName('bed')).toFixed(0));
  }
  await withScene(modelFolder, measure, OWLV2_FRAMES);
}

export default async function bench() {
  const weights = await weightFile({ checkpoint: DETR }, 'model.safetensors', () => {});
  // A folder of weights alone, so that the memory figures include building each graph.
  const modelFolder = mkdtempSync(join(tmpdir(), 'retac-bench-'));
  mkdirSync(join(modelFolder, DETR.repository), { recursive: true });
  copyFileSync(weights, join(modelFolder, DETR.repository, 'model.safetensors'));
  try {
    console.log(`Medians over frames of the sample video. Our memory is that of both processes.\n`);
    await benchDetr(modelFolder, weights);
    console.log();
    await benchOwlv2(modelFolder);
  } finally {
    rmSync(modelFolder, { recursive: true });
  }
}
