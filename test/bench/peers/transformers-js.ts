import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { PYTHON, python } from '../../worker/perception/support';
import { installed, npmPeer } from './install';

export const VERSION = '4.3.2';

/** Installs transformers.js and exports DETR for it on first use. Gives a function that runs it on image files. */
export async function transformersJs(weights) {
  const install = await npmPeer(`transformers-js/${VERSION}`, [`@huggingface/transformers@${VERSION}`]);
  const model = await installed('transformers-js/detr', async (folder) => {
    const onnx = await installed('transformers-js/onnx', (target) => {
      execFileSync(PYTHON, ['-m', 'pip', 'install', '--quiet', '--target', target, 'onnx']);
    });
    await python('detr_torch.py', ['export', weights, folder], { PYTHONPATH: onnx });
  });
  const script = join(import.meta.dirname, 'transformers-js.mjs');
  const options = { encoding: 'utf8', env: { ...process.env, ORT_DISABLE_TELEMETRY: '1' } } as const;
  return (files) => JSON.parse(execFileSync(process.execPath, [script, install, model, ...files], options));
}
