import type { Value } from '../onnx/graph';
import type { Layers } from '../onnx/layers';
import { byteRange, quantizeChannels } from '../onnx/quantize';
import type { Arithmetic } from './backbone';

/**
 * Static 8-bit arithmetic, written as quantize and dequantize pairs that onnxruntime fuses into integer kernels.
 * `ranges` holds the least and greatest value of each activation, in the backbone's order.
 */
export function int8Arithmetic({ graph }: Layers, ranges: number[][]): Arithmetic {
  const unused = ranges.values();
  const rangeOf = new Map<Value, ReturnType<typeof byteRange>>();

  function known(x: Value) {
    const range = rangeOf.get(x);
    if (!range) throw new Error(`${x} was not quantized.`);
    return range;
  }

  function throughBytes(x: Value, range: ReturnType<typeof byteRange>) {
    const parameters = [graph.scalar(range.scale), graph.constant(Uint8Array.of(range.zero), [])];
    const result = graph.op('DequantizeLinear', [graph.op('QuantizeLinear', [x, ...parameters]), ...parameters]);
    rangeOf.set(result, range);
    return result;
  }

  return {
    activation(x) {
      const [min, max] = unused.next().value ?? [];
      if (min === undefined || max === undefined) throw new Error('The backbone changed: calibrate it again.');
      return throughBytes(x, byteRange(min, max));
    },
    sameRange: (x, input) => throughBytes(x, known(input)),
    convolve(x, { kernel, bias }, attributes) {
      const inputScale = known(x).scale;
      // A dead channel has weights near zero, at whose own scale its bias would overflow 32 bits.
      const { bytes, scales } = quantizeChannels(
        kernel,
        (channel) => Math.abs(bias[channel] ?? 0) / inputScale / 2 ** 30,
      );
      const biasScales = scales.map((scale) => scale * inputScale);
      const wholeBias = Int32Array.from(bias, (value, channel) => Math.round(value / (biasScales[channel] ?? 1)));
      const dequantized = (...inputs: Value[]) => graph.op('DequantizeLinear', inputs, { axis: 0 });
      const zeros = graph.constant(new Int8Array(scales.length));
      const weights = dequantized(graph.constant(bytes, kernel.dims), graph.constant(scales), zeros);
      return graph.op(
        'Conv',
        [x, weights, dequantized(graph.constant(wholeBias), graph.constant(biasScales))],
        attributes,
      );
    },
  };
}
