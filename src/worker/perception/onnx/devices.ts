import { availableParallelism } from 'node:os';
import { env, InferenceSession, Tensor } from 'onnxruntime-node';
import { inputError } from '../../../errors';
import type { OperationSettings } from '../../../operations/operation';
import { DataType, Graph } from './graph';

export type DeviceChoice = NonNullable<OperationSettings['device']>;
export type Device = Exclude<DeviceChoice, 'auto'>;

// Errors are thrown as well as logged, and the log of a failed probe would be blamed for a later crash.
env.logLevel = 'fatal';

const MOST_THREADS = 8;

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

/** x86 processors that lack VNNI add pairs of 8-bit products in 16 bits, which the largest ones overflow. */
async function signedBytesOverflow() {
  const side = 32;
  const graph = new Graph();
  const weights = graph.constant(new Int8Array(side * side).fill(127), [side, side]);
  graph.output(
    'y',
    graph.op('MatMulInteger', [graph.input('x', DataType.UINT8, [side, side]), weights]),
    DataType.INT32,
  );
  const session = await InferenceSession.create(graph.serialize(), { intraOpNumThreads: 1 });
  const { y } = await session.run({ x: new Tensor(new Uint8Array(side * side).fill(255), [side, side]) });
  await session.release();
  return y?.data[0] !== side * 255 * 127;
}

export const sessionOptions = async (device: Device): Promise<InferenceSession.SessionOptions> => ({
  executionProviders: [device],
  // onnxruntime would count the machine's cores, not those that this process may use.
  intraOpNumThreads: Math.min(availableParallelism(), MOST_THREADS),
  // The safe kernels halve the speed of a processor that does not need them.
  extra: { session: { x64quantprecision: (await signedBytesOverflow()) ? '1' : '0' } },
});
