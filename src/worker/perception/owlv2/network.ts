import { DataType, type Value } from '../onnx/graph';
import type { Layers } from '../onnx/layers';
import type { Recipe } from '../onnx/sessions';

/** The same in every CLIP model. All other sizes are read from the checkpoint. */
const HEAD_WIDTH = 64;

/** Image embeddings are unit vectors, kept as 16-bit multiples of one over this. */
export const EMBEDDING_STEPS = 32767;

function encoder(layers: Layers, tower: string, input: Value, causal: boolean) {
  const { graph, weights } = layers;
  const [, width = 0] = weights.dims(`${tower}.embeddings.position_embedding.weight`);
  const quickGelu = (x: Value) => graph.op('com.microsoft:QuickGelu', [x], { alpha: { float: 1.702 } });
  let x = input;
  for (const layer of weights.blocks(`${tower}.encoder.layers`)) {
    const normal = layers.layerNorm(`${layer}.layer_norm1`, x);
    x = layers.add(x, layers.attention(`${layer}.self_attn`, [normal, normal, normal], width / HEAD_WIDTH, causal));
    const feedForward = [`${layer}.mlp.fc1`, `${layer}.mlp.fc2`];
    x = layers.add(x, layers.perceptron(feedForward, quickGelu, layers.layerNorm(`${layer}.layer_norm2`, x)));
  }
  return x;
}

const tokenRange = ({ graph }: Layers, x: Value, start: number, end = 2 ** 31) =>
  graph.op('Slice', [x, graph.integers(start), graph.integers(end), graph.integers(1)]);

function unitLength({ graph }: Layers, x: Value) {
  const length = graph.op('ReduceL2', [x, graph.integers(-1)]);
  return graph.op('Div', [x, graph.op('Add', [length, graph.scalar(1e-6)])]);
}

/** Each patch's box starts as one cell, centred on the patch's lower right corner. */
function boxBias(cells: number) {
  const logit = (p: number) => Math.log(p + 1e-4) - Math.log1p(1e-4 - p);
  const boxes = Array.from({ length: cells * cells }, (_, i) => [(i % cells) + 1, Math.floor(i / cells) + 1, 1, 1]);
  return Float32Array.from(boxes.flat(), (value) => logit(value / cells));
}

/** All that does not depend on a name: for each patch an embedding, a box, and the shift and scale of its logit. */
function imageNetwork(layers: Layers) {
  const { graph, weights } = layers;
  const tower = 'owlv2.vision_model';
  const [width = 0, , patch = 0] = weights.dims(`${tower}.embeddings.patch_embedding.weight`);
  const [tokens = 0] = weights.dims(`${tower}.embeddings.position_embedding.weight`);
  const cells = Math.sqrt(tokens - 1);

  const pixels = layers.standardize(
    graph.input('pixels', DataType.FLOAT, [1, 3, cells * patch, cells * patch]),
    [0.48145466, 0.4578275, 0.40821073],
    [0.26862954, 0.26130258, 0.27577711],
  );
  const kernel = layers.parameter(`${tower}.embeddings.patch_embedding.weight`);
  const patches = layers.tokens(graph.op('Conv', [pixels, kernel], { strides: [patch, patch] }));
  const classToken = layers.parameter(`${tower}.embeddings.class_embedding`, [1, 1, width]);
  const embedded = layers.add(
    graph.op('Concat', [classToken, patches], { axis: 1 }),
    layers.parameter(`${tower}.embeddings.position_embedding.weight`),
  );
  const hidden = encoder(layers, tower, layers.layerNorm(`${tower}.pre_layernorm`, embedded), false);
  const encoded = layers.layerNorm(`${tower}.post_layernorm`, hidden);
  const merged = graph.op('Mul', [tokenRange(layers, encoded, 1), tokenRange(layers, encoded, 0, 1)]);
  const features = layers.layerNorm('layer_norm', merged);

  const embeddings = unitLength(layers, layers.linear('class_head.dense0', features));
  const steps = graph.op('Round', [graph.op('Mul', [embeddings, graph.scalar(EMBEDDING_STEPS)])]);
  graph.output('embeddings', graph.op('Cast', [steps], { to: DataType.INT16 }), DataType.INT16);
  graph.output('shifts', layers.linear('class_head.logit_shift', features));
  graph.output(
    'scales',
    layers.add(graph.op('Elu', [layers.linear('class_head.logit_scale', features)]), graph.scalar(1)),
  );
  const boxHead = ['box_head.dense0', 'box_head.dense1', 'box_head.dense2'];
  const offsets = layers.perceptron(boxHead, (x) => graph.op('Gelu', [x]), features);
  graph.output('boxes', graph.op('Sigmoid', [layers.add(offsets, graph.constant(boxBias(cells), [cells * cells, 4]))]));
}

/** One name's embedding. Attention is causal and the last token is read, so padding would change nothing. */
function textNetwork(layers: Layers) {
  const { graph } = layers;
  const tower = 'owlv2.text_model';
  const lookUp = (table: string, input: string) =>
    graph.op('Gather', [
      layers.parameter(`${tower}.embeddings.${table}.weight`),
      graph.input(input, DataType.INT64, [1, 'tokens']),
    ]);
  const embedded = layers.add(lookUp('token_embedding', 'tokens'), lookUp('position_embedding', 'positions'));
  const last = layers.layerNorm(
    `${tower}.final_layer_norm`,
    tokenRange(layers, encoder(layers, tower, embedded, true), -1),
  );
  graph.output('embedding', unitLength(layers, layers.linear('owlv2.text_projection', last)));
}

export const IMAGE: Recipe = { name: 'image', version: 1, build: imageNetwork };
export const TEXT: Recipe = { name: 'text', version: 1, build: textNetwork };
