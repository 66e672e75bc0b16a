import type { Graph, Value } from './graph';
import { quantizeChannels } from './quantize';
import type { Safetensors } from './safetensors';

/** PyTorch keeps a linear layer as [outputs, inputs]; MatMul wants [inputs, outputs]. */
function transposed<Data extends Float32Array | Int8Array>(data: Data, rows: number): [Data, number[]] {
  const columns = data.length / rows;
  const result = data.slice() as Data;
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) result[column * rows + row] = data[row * columns + column] ?? 0;
  }
  return [result, [columns, rows]];
}

/** The blocks that transformers are made of, each named as in the PyTorch checkpoint. */
export class Layers {
  constructor(
    readonly graph: Graph,
    readonly weights: Safetensors,
  ) {}

  parameter(name: string, dims?: number[]) {
    const tensor = this.weights.read(name);
    return this.graph.constant(tensor.data, dims ?? tensor.dims);
  }

  add(a: Value, b: Value) {
    return this.graph.op('Add', [a, b]);
  }

  linear(name: string, x: Value) {
    const { data, dims } = this.weights.read(`${name}.weight`);
    const product = this.graph.op('MatMul', [x, this.graph.constant(...transposed(data, dims[0] ?? 1))]);
    return this.weights.has(`${name}.bias`) ? this.add(product, this.parameter(`${name}.bias`)) : product;
  }

  /** A linear layer with 8-bit weights, whose input is quantized as it arrives. */
  quantizedLinear(name: string, x: Value) {
    const { graph } = this;
    const { bytes, scales } = quantizeChannels(this.weights.read(`${name}.weight`));
    const weights = [graph.constant(...transposed(bytes, scales.length)), graph.constant(scales)];
    const zeros = graph.constant(new Int8Array(scales.length));
    return graph.op('com.microsoft:DynamicQuantizeMatMul', [x, ...weights, zeros, this.parameter(`${name}.bias`)]);
  }

  layerNorm(name: string, x: Value) {
    return this.graph.op('LayerNormalization', [x, this.parameter(`${name}.weight`), this.parameter(`${name}.bias`)]);
  }

  /** Fused, so that the matrix of all pairs is never held whole. */
  attention(name: string, [query, key, value]: [Value, Value, Value], heads: number, causal = false) {
    const inputs = [
      this.linear(`${name}.q_proj`, query),
      this.linear(`${name}.k_proj`, key),
      this.linear(`${name}.v_proj`, value),
    ];
    const attributes = { num_heads: heads, unidirectional: Number(causal) };
    return this.linear(`${name}.out_proj`, this.graph.op('com.microsoft:MultiHeadAttention', inputs, attributes));
  }

  /** Linear layers with an activation between each two. */
  perceptron(names: string[], activate: (x: Value) => Value, input: Value) {
    return names.reduce((x, name, index) => this.linear(name, index === 0 ? x : activate(x)), input);
  }

  /** From [1, 3, height, width] with values of 0 to 255, to the range that a network was trained on. */
  standardize(pixels: Value, mean: number[], deviation: number[]) {
    const perChannel = (values: number[]) =>
      this.graph.constant(
        Float32Array.from(values, (value) => value * 255),
        [3, 1, 1],
      );
    return this.graph.op('Div', [this.graph.op('Sub', [pixels, perChannel(mean)]), perChannel(deviation)]);
  }

  /** From a feature map, [1, channels, height, width], to [1, height * width, channels]. */
  tokens(map: Value) {
    const rows = this.graph.op('Transpose', [map], { perm: [0, 2, 3, 1] });
    return this.graph.op('Unsqueeze', [this.graph.op('Flatten', [rows], { axis: 3 }), this.graph.integers(0)]);
  }
}
