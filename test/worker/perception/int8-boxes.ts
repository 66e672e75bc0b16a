// Prints the boxes of 8-bit DETR on a thumbnail, which is all that an emulated processor has time for.
import { Tensor } from 'onnxruntime-node';
import { DETR } from '../../../src/operations/detection/checkpoints';
import { RECIPES } from '../../../src/worker/perception/detr/network';
import { openSession } from '../../../src/worker/perception/onnx/sessions';

const session = await openSession({ checkpoint: DETR }, RECIPES.int8, 'cpu', () => {});
const pixels = Uint8Array.from({ length: 64 * 96 * 3 }, (_, i) => (i * i) % 251);
const { boxes } = await session.run({
  image: new Tensor(pixels, [1, 64, 96, 3]),
  size: new Tensor('int64', [1, 3, 64, 96]),
  positions: new Tensor(new Float32Array(6 * 256), [1, 6, 256]),
});
console.log(JSON.stringify([...boxes.data]));
