// Times the usual transformers.js pipeline, in a process of its own since it brings another onnxruntime.
//   node transformers-js.mjs INSTALL_FOLDER MODEL_FOLDER IMAGE...
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { performance } from 'node:perf_hooks';
import process from 'node:process';

const [installFolder, modelFolder, ...images] = process.argv.slice(2);
const { env, pipeline } = createRequire(join(installFolder, 'package.json'))('@huggingface/transformers');
env.allowRemoteModels = false;

const detect = await pipeline('object-detection', modelFolder, { dtype: 'fp32' });
const finished = [];
let boxes = 0;
for (const image of images) {
  boxes += (await detect(image, { threshold: 0.8 })).length;
  finished.push(performance.now());
}
process.stdout.write(JSON.stringify({ finished, boxes, peakBytes: process.resourceUsage().maxRSS * 1024 }));
