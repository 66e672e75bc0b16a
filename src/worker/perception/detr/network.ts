import { DataType, type Value } from '../onnx/graph';
import type { Layers } from '../onnx/layers';
import type { Recipe } from '../onnx/sessions';
import { backbone, floatArithmetic } from './backbone';
import { int8Arithmetic } from './int8';
import ranges from './ranges.json';

export const WIDTH = 256;
const HEADS = 8;
const QUERIES = 100;

/** The image at the network's size. On bytes and with antialiasing this is Pillow's filter, rounding and all. */
export function preparedPixels(layers: Layers) {
  const { graph } = layers;
  const image = graph.input('image', DataType.UINT8, [1, 'height', 'width', 3]);
  const size = graph.input('size', DataType.INT64, [4]);
  const planes = graph.op('Transpose', [image], { perm: [0, 3, 1, 2] });
  const resized = graph.op('Resize', [planes, '', '', size], { mode: 'linear', antialias: 1 });
  const pixels = graph.op('Cast', [resized], { to: DataType.FLOAT });
  return layers.standardize(pixels, [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]);
}

function transformer(layers: Layers, features: Value, encoderLinear: 'linear' | 'quantizedLinear') {
  const { graph, weights } = layers;
  const relu = (x: Value) => graph.op('Relu', [x]);
  const attend = (name: string, x: Value, inputs: [Value, Value, Value]) =>
    layers.layerNorm(`${name}_layer_norm`, layers.add(x, layers.attention(name, inputs, HEADS)));
  const attendToSelf = (layer: string, x: Value, positions: Value) => {
    const placed = layers.add(x, positions);
    return attend(`${layer}.self_attn`, x, [placed, placed, x]);
  };
  const feedForward = (layer: string, x: Value, linear: typeof encoderLinear = 'linear') => {
    const hidden = relu(layers[linear](`${layer}.fc1`, x));
    return layers.layerNorm(`${layer}.final_layer_norm`, layers.add(x, layers[linear](`${layer}.fc2`, hidden)));
  };

  const positions = graph.input('positions', DataType.FLOAT, [1, 'tokens', WIDTH]);
  let memory = layers.linear('model.input_projection', layers.tokens(features));
  for (const layer of weights.blocks('model.encoder.layers')) {
    memory = feedForward(layer, attendToSelf(layer, memory, positions), encoderLinear);
  }

  const keys = layers.add(memory, positions);
  const queries = layers.parameter('model.query_position_embeddings.weight', [1, QUERIES, WIDTH]);
  let x = graph.constant(new Float32Array(QUERIES * WIDTH), [1, QUERIES, WIDTH]);
  for (const layer of weights.blocks('model.decoder.layers')) {
    x = attendToSelf(layer, x, queries);
    x = feedForward(layer, attend(`${layer}.encoder_attn`, x, [layers.add(x, queries), keys, memory]));
  }
  x = layers.layerNorm('model.decoder.layernorm', x);

  graph.output('scores', graph.op('Softmax', [layers.linear('class_labels_classifier', x)]));
  graph.output('boxes', graph.op('Sigmoid', [layers.perceptron(weights.blocks('bbox_predictor.layers'), relu, x)]));
}

export const RECIPES = {
  fp32: {
    name: 'fp32',
    version: 2,
    build: (layers) => transformer(layers, backbone(layers, floatArithmetic(layers), preparedPixels(layers)), 'linear'),
  },
  // The rest of the transformer stays in floats: quantizing it costs more accuracy than it saves time.
  int8: {
    name: 'int8',
    version: [2, ranges],
    build(layers) {
      const features = backbone(layers, int8Arithmetic(layers, ranges), preparedPixels(layers));
      transformer(layers, features, 'quantizedLinear');
    },
  },
} satisfies Record<string, Recipe>;
