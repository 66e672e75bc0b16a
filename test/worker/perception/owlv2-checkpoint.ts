import { join } from 'node:path';
import { detectionWith } from '../../../src/operations/detection/operation';
import { owlv2 } from '../../../src/operations/detection/owlv2';
import { checkpointIn, python } from './support';

/** Writes a `small` or `full` OWLv2 with random weights into a model folder. */
export async function randomOwlv2(modelFolder, size) {
  const folder = join(modelFolder, 'random', size);
  await python('owlv2_torch.py', ['make', folder, size]);
  const checkpoint = checkpointIn(modelFolder, `random/${size}`, ['model.safetensors', 'vocab.json', 'merges.txt']);
  return {
    checkpoint,
    operation: detectionWith([owlv2(checkpoint)]),
    inPyTorch: (phrases, files) => python('owlv2_torch.py', ['detect', folder, JSON.stringify(phrases), ...files]),
  };
}
