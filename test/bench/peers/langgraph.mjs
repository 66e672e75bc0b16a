// A chain of nodes in LangGraph.js, with its SQLite checkpointer. Prints milliseconds, as engine.bench.ts measures them.
import console from 'node:console';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { performance } from 'node:perf_hooks';
import process from 'node:process';

const [install, folder, nodes, repeats, durability, text] = process.argv.slice(2);
const require = createRequire(join(install, 'index.js'));
const { Annotation, END, START, StateGraph } = require('@langchain/langgraph');
const { SqliteSaver } = require('@langchain/langgraph-checkpoint-sqlite');

// One node that loops is quicker than as many nodes, each of which has a channel in every checkpoint.
const graph = new StateGraph(Annotation.Root({ value: Annotation() }))
  .addNode('step', ({ value }) => ({ value: { index: value.index + 1, text } }))
  .addEdge(START, 'step')
  .addConditionalEdges('step', ({ value }) => (value.index < Number(nodes) ? 'step' : END))
  .compile({ checkpointer: SqliteSaver.fromConnString(join(folder, `${nodes}-${durability}.sqlite`)) });

const times = [];
while (times.length < Number(repeats)) {
  const config = { configurable: { thread_id: String(times.length) }, durability, recursionLimit: 1e6 };
  const start = performance.now();
  await graph.invoke({ value: { index: 0 } }, config);
  const ran = performance.now();
  const history = [];
  for await (const state of graph.getStateHistory(config)) history.push(state);
  if (history.length < Number(nodes)) throw new Error('The history is not whole.');
  times.push({ run: ran - start, read: performance.now() - ran });
}
console.log(JSON.stringify(times));
