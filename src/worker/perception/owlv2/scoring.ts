import { InferenceSession, Tensor } from 'onnxruntime-node';
import type { Box } from '../../../operations/detection/record';
import { corners, suppressDuplicates } from '../boxes';
import { DataType, Graph } from '../onnx/graph';
import { floats } from '../onnx/sessions';
import type { Encoding } from './encoding';
import { EMBEDDING_STEPS } from './network';

const MOST_OVERLAP = 0.5;
const MOST_CANDIDATES = 300;

function scoringGraph() {
  const graph = new Graph();
  const steps = graph.input('embeddings', DataType.INT16, ['patches', 'width']);
  const queries = graph.input('queries', DataType.FLOAT, ['names', 'width']);
  const cosines = graph.op('Gemm', [queries, graph.op('Cast', [steps], { to: DataType.FLOAT })], {
    transB: 1,
    alpha: { float: 1 / EMBEDDING_STEPS },
  });
  const shifted = graph.op('Add', [cosines, graph.input('shifts', DataType.FLOAT, ['patches'])]);
  const logits = graph.op('Mul', [shifted, graph.input('scales', DataType.FLOAT, ['patches'])]);
  graph.output('scores', graph.op('Sigmoid', [logits]));
  return graph.serialize();
}

let scorer: Promise<InferenceSession> | undefined;

/** For each query, the score of every patch. */
export async function scorePatches({ embeddings, shifts, scales }: Encoding, queries: Float32Array[]) {
  const session = await (scorer ??= InferenceSession.create(scoringGraph(), { intraOpNumThreads: 1 }));
  const patches = shifts.length;
  const width = embeddings.length / patches;
  const stacked = new Float32Array(queries.length * width);
  queries.forEach((query, index) => stacked.set(query, index * width));
  const { scores } = await session.run({
    embeddings: new Tensor(embeddings, [patches, width]),
    queries: new Tensor(stacked, [queries.length, width]),
    shifts: new Tensor(shifts),
    scales: new Tensor(scales),
  });
  return queries.map((_, index) => floats(scores).subarray(index * patches, (index + 1) * patches));
}

/** One name's distinct boxes, as fractions of the frame. */
export function bestBoxes(
  scores: Float32Array,
  boxes: Float32Array,
  { width, height }: { width: number; height: number },
  threshold: number,
) {
  const side = Math.max(width, height);
  const [wide, tall] = [side / width, side / height];
  const centredInFrame = (patch: number) =>
    (boxes[patch * 4] ?? 0) * wide < 1 && (boxes[patch * 4 + 1] ?? 0) * tall < 1;
  const scoreOf = (patch: number) => scores[patch] ?? 0;
  const patches: number[] = [];
  for (let patch = 0; patch < scores.length; patch++) {
    if (scoreOf(patch) >= threshold && centredInFrame(patch)) patches.push(patch);
  }
  const candidates = patches
    .sort((a, b) => scoreOf(b) - scoreOf(a))
    .slice(0, MOST_CANDIDATES)
    .map((patch) => {
      const [x0, y0, x1, y1] = corners(boxes, patch);
      const box: Box = [x0 * wide, y0 * tall, x1 * wide, y1 * tall];
      return { score: scoreOf(patch), box };
    });
  return suppressDuplicates(candidates, MOST_OVERLAP);
}
