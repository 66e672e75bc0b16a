import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { InferenceSession, type Tensor } from 'onnxruntime-node';
import { codeOf, failure, messageOf } from '../../../errors';
import { digestOf } from '../../../graph/digest';
import { cannotWrite } from '../../../storage/files';
import type { Report } from '../../api';
import { publish } from '../publish';
import { checkpointFolder, weightFile, WeightsUnavailable, type WeightSource } from '../weights';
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

function builtFolder(source: WeightSource, recipe: Recipe) {
  const identity = digestOf([source.checkpoint.files, recipe.version]).slice(0, 12);
  return join(checkpointFolder(source), 'onnx', `${recipe.name}-${identity}`);
}

export const isBuilt = (source: WeightSource, recipe: Recipe) => existsSync(builtFolder(source, recipe));

async function builtModel(source: WeightSource, recipe: Recipe, folder: string, report: Report) {
  if (existsSync(folder)) return;
  const weights = new Safetensors(await weightFile(source, 'model.safetensors', report));
  report({ message: `Preparing ${source.checkpoint.repository}` });
  try {
    await publish(folder, (draft) => writeGraph(draft, (graph) => recipe.build(new Layers(graph, weights))));
  } catch (error) {
    throw codeOf(error) === undefined ? error : cannotWrite(folder, error);
  } finally {
    weights.close();
  }
}

const sessions = new Map<string, Promise<InferenceSession>>();

/** Jobs that ask at once share one loading. A failed one is tried again. */
function once(key: string, load: () => Promise<InferenceSession>) {
  const session =
    sessions.get(key) ??
    load().catch((error: unknown) => {
      sessions.delete(key);
      throw error;
    });
  sessions.set(key, session);
  return session;
}

/** Downloads, builds and loads a model, as far as that has not been done. */
export const openSession = (source: WeightSource, recipe: Recipe, device: Device, report: Report) =>
  once(`${device} ${builtFolder(source, recipe)}`, () => loadBuilt(source, recipe, device, report));

/** Downloads and loads a model that is published as ONNX. Its first file is the graph. */
export const openPublished = (source: WeightSource, device: Device, report: Report) =>
  once(`${device} ${checkpointFolder(source)}`, () => loadPublished(source, device, report));

async function loadBuilt(source: WeightSource, recipe: Recipe, device: Device, report: Report) {
  const folder = builtFolder(source, recipe);
  await builtModel(source, recipe, folder, report);
  try {
    return await InferenceSession.create(join(folder, MODEL_FILE), await sessionOptions(device));
  } catch (error) {
    const cause = `${source.checkpoint.repository} did not load on ${device} (${messageOf(error).slice(0, 200)}).`;
    if (device !== 'cpu') throw failure(cause, 'Choose the cpu device.');
    await rm(folder, { recursive: true, force: true });
    throw failure(cause, 'Rerun to have it prepared again.');
  }
}

async function loadPublished(source: WeightSource, device: Device, report: Report) {
  const { repository, files } = source.checkpoint;
  const paths = [];
  for (const name of Object.keys(files)) paths.push(await weightFile(source, name, report));
  // The arena and the pattern would each gather large tensors into one allocation, which Electron does not survive.
  const options = { ...(await sessionOptions(device)), enableCpuMemArena: false, enableMemPattern: false };
  try {
    return await InferenceSession.create(paths[0] ?? '', options);
  } catch {
    if (device !== 'cpu')
      throw new WeightsUnavailable(`${repository} did not load on ${device}. Choose the cpu device.`);
    if (source.modelFolder)
      throw new WeightsUnavailable(`${repository} in the model folder did not load. Remove it to have it downloaded.`);
    // A file with no digest to check may be a proxy's error page.
    await Promise.all(paths.map((path) => rm(path, { force: true })));
    throw new WeightsUnavailable(`${repository} did not load. Rerun to have it downloaded again.`);
  }
}

export function floats(tensor: Tensor | undefined) {
  if (!(tensor?.data instanceof Float32Array)) throw new Error('The network gave no float32 output of that name.');
  return tensor.data;
}
