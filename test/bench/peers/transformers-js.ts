import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { publish } from '../../../src/worker/perception/publish';
import { TOOLS } from '../../support/environment';
import { PYTHON, python } from '../../worker/perception/support';

export const VERSION = '4.3.2';
const HOME = join(TOOLS, 'transformers-js');

async function once(name, make) {
  const folder = join(HOME, name);
  if (!existsSync(folder)) await publish(folder, make);
  return folder;
}

/** Installs transformers.js and exports DETR for it on first use. Gives a function that runs it on image files. */
export async function transformersJs(weights) {
  const install = await once(VERSION, (folder) => {
    execFileSync('npm', ['install', '--ignore-scripts', '--prefix', folder, `@huggingface/transformers@${VERSION}`]);
  });
  const model = await once('detr', async (folder) => {
    const onnx = await once('onnx', (target) => {
      execFileSync(PYTHON, ['-m', 'pip', 'install', '--quiet', '--target', target, 'onnx']);
    });
    await python('detr_torch.py', ['export', weights, folder], { PYTHONPATH: onnx });
  });
  const script = join(import.meta.dirname, 'transformers-js.mjs');
  const options = { encoding: 'utf8', env: { ...process.env, ORT_DISABLE_TELEMETRY: '1' } } as const;
  return (files) => JSON.parse(execFileSync(process.execPath, [script, install, model, ...files], options));
}
