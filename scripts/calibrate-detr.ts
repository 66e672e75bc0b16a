// Measures the range of each activation in DETR's backbone, for its 8-bit form.
//   npx tsx scripts/calibrate-detr.ts IMAGE...
// Give it varied images that no accuracy figure is measured on.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DETR } from '../src/operations/detection/checkpoints';
import { backbone, floatArithmetic } from '../src/worker/perception/detr/backbone';
import { decode } from '../src/worker/perception/images';
import { MODEL_FILE, writeGraph, type Value } from '../src/worker/perception/onnx/graph';
import { Layers } from '../src/worker/perception/onnx/layers';
import { Safetensors } from '../src/worker/perception/onnx/safetensors';
import { preparedPixels } from '../src/worker/perception/detr/network';
import { weightFile } from '../src/worker/perception/weights';

// onnxruntime reads this as it loads.
process.env.ORT_DISABLE_TELEMETRY = '1';
const { InferenceSession } = await import('onnxruntime-node');
const { networkInputs } = await import('../src/worker/perception/detr/inputs');

const files = process.argv.slice(2);
if (files.length === 0) throw new Error('Name the images to calibrate on.');

const weights = new Safetensors(await weightFile({ checkpoint: DETR }, 'model.safetensors', () => undefined));
const scratch = mkdtempSync(join(tmpdir(), 'retac-calibrate-'));
writeGraph(join(scratch, 'probe'), (graph) => {
  const layers = new Layers(graph, weights);
  const extremes: Value[] = [];
  const activation = (x: Value) => {
    extremes.push(graph.op('ReduceMin', [x]), graph.op('ReduceMax', [x]));
    return x;
  };
  backbone(layers, { ...floatArithmetic(layers), activation }, preparedPixels(layers));
  graph.output('extremes', graph.op('Concat', extremes, { axis: 0 }));
});
const session = await InferenceSession.create(join(scratch, 'probe', MODEL_FILE));

// The mean of each image's extremes: one image's outlier would coarsen the steps for all.
const means: number[] = [];
for (const file of files) {
  const { image, size } = networkInputs(await decode(file));
  const { extremes } = await session.run({ image, size });
  for (const [index, value] of (extremes?.data as Float32Array).entries()) {
    means[index] = (means[index] ?? 0) + value / files.length;
  }
}
await session.release();
rmSync(scratch, { recursive: true });

const ranges = Array.from({ length: means.length / 2 }, (_, index) =>
  means.slice(index * 2, index * 2 + 2).map((value) => Number(value.toPrecision(4))),
);
const lines = ranges.map((range) => `  [${range.join(', ')}]`);
writeFileSync(join(import.meta.dirname, '../src/worker/perception/detr/ranges.json'), `[\n${lines.join(',\n')}\n]\n`);
console.log(`Wrote ${ranges.length} ranges from ${files.length} images.`);
