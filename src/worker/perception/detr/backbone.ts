import type { Value } from '../onnx/graph';
import type { Layers } from '../onnx/layers';
import type { Floats, Safetensors } from '../onnx/safetensors';

const ROOT = 'model.backbone.conv_encoder.model';

export interface Filter {
  kernel: Floats;
  bias: Float32Array;
}

/** How the backbone computes: in floats, or in 8 bits. */
export interface Arithmetic {
  convolve(x: Value, filter: Filter, attributes: { strides: number[]; pads: number[] }): Value;
  /** Receives each activation, in a fixed order, and gives the value that later layers read. */
  activation(x: Value): Value;
  /** For an operation that keeps the range of its input. */
  sameRange(x: Value, input: Value): Value;
}

export const floatArithmetic = ({ graph }: Layers): Arithmetic => ({
  convolve: (x, { kernel, bias }, attributes) =>
    graph.op('Conv', [x, graph.constant(kernel.data, kernel.dims), graph.constant(bias)], attributes),
  activation: (x) => x,
  sameRange: (x) => x,
});

/** A frozen batch norm is a scale and a shift for each channel, so it folds into the convolution before it. */
function folded(weights: Safetensors, convolution: string, norm: string): Filter {
  const kernel = weights.read(`${convolution}.weight`);
  const part = (name: string) => weights.read(`${norm}.${name}`).data;
  const [variance, mean] = [part('running_var'), part('running_mean')];
  const scales = part('weight').map((weight, channel) => weight / Math.sqrt((variance[channel] ?? 0) + 1e-5));
  const size = kernel.data.length / scales.length;
  return {
    kernel: { ...kernel, data: kernel.data.map((weight, index) => weight * (scales[Math.floor(index / size)] ?? 0)) },
    bias: part('bias').map((shift, channel) => shift - (mean[channel] ?? 0) * (scales[channel] ?? 0)),
  };
}

/** ResNet-50. */
export function backbone({ graph, weights }: Layers, arithmetic: Arithmetic, pixels: Value) {
  const apply = (x: Value, filter: Filter, stride = 1) => {
    const pad = Math.floor((filter.kernel.dims[2] ?? 1) / 2);
    return arithmetic.convolve(x, filter, { strides: [stride, stride], pads: [pad, pad, pad, pad] });
  };
  const convolve = (block: string, number: number, x: Value, stride = 1) =>
    apply(x, folded(weights, `${block}.conv${number}`, `${block}.bn${number}`), stride);
  const keep = (x: Value) => arithmetic.activation(x);
  const relu = (x: Value) => keep(graph.op('Relu', [x]));

  function bottleneck(block: string, x: Value, stride: number) {
    const narrow = relu(convolve(block, 2, relu(convolve(block, 1, x)), stride));
    const shortcut = weights.has(`${block}.downsample.0.weight`)
      ? keep(apply(x, folded(weights, `${block}.downsample.0`, `${block}.downsample.1`), stride))
      : x;
    return relu(graph.op('Add', [keep(convolve(block, 3, narrow)), shortcut]));
  }

  const stem = relu(convolve(ROOT, 1, keep(pixels), 2));
  const pooling = { kernel_shape: [3, 3], strides: [2, 2], pads: [1, 1, 1, 1] };
  let x = arithmetic.sameRange(graph.op('MaxPool', [stem], pooling), stem);
  for (const stage of [1, 2, 3, 4]) {
    for (const [index, block] of weights.blocks(`${ROOT}.layer${stage}`).entries()) {
      x = bottleneck(block, x, stage > 1 && index === 0 ? 2 : 1);
    }
  }
  return x;
}
