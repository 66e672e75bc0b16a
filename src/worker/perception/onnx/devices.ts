import { InferenceSession } from 'onnxruntime-node';
import { inputError } from '../../../errors';
import type { OperationSettings } from '../../../operations/operation';
import { DataType, Graph } from './graph';

export type DeviceChoice = NonNullable<OperationSettings['device']>;
export type Device = Exclude<DeviceChoice, 'auto'>;

const NEEDS: Record<Exclude<Device, 'cpu'>, string> = {
  cuda: "Linux, an NVIDIA card, CUDA, cuDNN and onnxruntime-node's CUDA files",
  webgpu: 'a graphics card with Direct3D 12, Metal or Vulkan',
  dml: 'Windows and a Direct3D 12 card',
  coreml: 'macOS',
};

/** Tried on an empty model, so that a wrong choice is refused before any download. */
async function works(device: Device) {
  const graph = new Graph();
  graph.output('y', graph.input('x', DataType.FLOAT, [1]));
  try {
    const session = await InferenceSession.create(graph.serialize(), { executionProviders: [device] });
    await session.release();
    return true;
  } catch {
    return false;
  }
}

export async function chooseDevice(choice: DeviceChoice): Promise<Device> {
  // CUDA's files are there only if the user installed them; the other providers are not known to be faster.
  if (choice === 'auto') return (await works('cuda')) ? 'cuda' : 'cpu';
  if (choice === 'cpu' || (await works(choice))) return choice;
  throw inputError(`The device ${choice} is not available: it needs ${NEEDS[choice]}.`, 'Choose auto or cpu.');
}
