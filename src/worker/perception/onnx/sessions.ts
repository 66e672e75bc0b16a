import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { InferenceSession, type Tensor } from 'onnxruntime-node';
import { failure, messageOf } from '../../../errors';
import { digestOf } from '../../../graph/digest';
import type { Report } from '../../api';
import { publish } from '../publish';
import { checkpointFolder, weightFile, type WeightSource } from '../weights';
import { sessionOptions, type Device } from './devices';
import { MODEL_FILE, writeGraph } from './graph';
import { Layers } from './layers';
import { Safetensors } from './safetensors';

/** How to make one ONNX model from a checkpoint. */
export interface Recipe {
  name: string;
  /** Changes whenever `build` would write something else, since built models are kept. */
  version: unknown;
  build: (layers: Layers) => void;
}

async function builtModel(source: WeightSource, recipe: Recipe, folder: string, report: Report) {
  if (existsSync(folder)) return;
  const weights = new Safetensors(await weightFile(source, 'model.safetensors', report));
  report({ message: `Preparing ${source.checkpoint.repository}` });
  try {
    await publish(folder, (draft) => writeGraph(draft, (graph) => recipe.build(new Layers(graph, weights))));
  } finally {
    weights.close();
  }
}

const sessions = new Map<string, InferenceSession>();

/** Downloads, builds and loads a model, as far as that has not been done. */
export async function openSession(source: WeightSource, recipe: Recipe, device: Device, report: Report) {
  const identity = digestOf([source.checkpoint.files, recipe.version]).slice(0, 12);
  const folder = join(checkpointFolder(source), 'onnx', `${recipe.name}-${identity}`);
  const key = `${device} ${folder}`;
  const open = sessions.get(key);
  if (open) return open;
  await builtModel(source, recipe, folder, report);
  try {
    const session = await InferenceSession.create(join(folder, MODEL_FILE), await sessionOptions(device));
    sessions.set(key, session);
    return session;
  } catch (error) {
    const cause = `${source.checkpoint.repository} did not load on ${device} (${messageOf(error).slice(0, 200)}).`;
    if (device !== 'cpu') throw failure(cause, 'Choose the cpu device.');
    await rm(folder, { recursive: true, force: true });
    throw failure(cause, 'Rerun to have it prepared again.');
  }
}

export function floats(tensor: Tensor | undefined) {
  if (!(tensor?.data instanceof Float32Array)) throw new Error('The network gave no float32 output of that name.');
  return tensor.data;
}
