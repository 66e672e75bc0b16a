// The engine alone: a chain of nodes whose effects take no time, each saved before the next begins.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { median } from 'simple-statistics';
import { callOne } from '../../src/graph/graph';
import { Replay } from '../../src/graph/replay';
import { viewOf } from '../../src/runs/view';
import { readRun } from '../../src/storage/run-reader';
import { createRun, RunWriter } from '../../src/storage/run-writer';
import { ROOT } from '../support/paths';
import { npmPeer } from './peers/install';

const PEER = ['@langchain/langgraph@1.7.5', '@langchain/langgraph-checkpoint-sqlite@1.0.4', '@langchain/core@1.5.1'];
const TEXT = 'The stool is first seen at the edge of frame 4. '.repeat(5);

const effect = {
  name: 'step',
  paid: true,
  request: ([inputs]) => ({ body: inputs, factors: {} }),
  run: async ([{ index }]) => ({ values: [{ index: index + 1, text: TEXT }] }),
};

async function ours(file, nodes, { header, branch }) {
  const start = performance.now();
  createRun(file, header, [branch]);
  const writer = new RunWriter(file);
  const graph = new Replay(writer, branch);
  let last;
  for (let index = 0; index < nodes; index++) {
    const inputs = (read) => (last ? read(last) : { index: 0 });
    const spec = { id: `step/${index}`, stage: 'plan', kind: 'step', doing: 'Stepping', inputs };
    last = await callOne(graph, effect, { ...spec, describe: () => ({ summary: `Step ${index}` }) });
  }
  writer.close();
  const ran = performance.now();
  if (viewOf(readRun(file)).nodes.length !== nodes) throw new Error('The history is not whole.');
  return { run: ran - start, read: performance.now() - ran };
}

export default async function bench() {
  // Its SQLite driver is compiled by an install script.
  const install = await npmPeer('langgraph-1.7.5', PEER, ['--ignore-scripts=false']);
  const folder = mkdtempSync(join(tmpdir(), 'retac-bench-'));
  const { header, branches } = readRun(join(ROOT, 'media/sample/rules.retac'));
  const { created } = branches.get('main');
  const branch = { type: 'branch', id: 'main', parent: null, label: '', created, madeBy: 'scripted' };
  const sample = { header, branch: { ...branch, options: {}, templates: {}, edits: [], retakes: [] } };

  console.log('| Nodes | Milliseconds | LangGraph.js | Ours | Ratio |\n|---|---|---|---|---|');
  for (const nodes of [20, 200, 2000]) {
    const repeats = Math.max(6, 4000 / nodes);
    const peers = ['sync', 'async'].map((durability) => {
      const args = [
        join(import.meta.dirname, 'peers/langgraph.mjs'),
        install,
        folder,
        nodes,
        repeats,
        durability,
        TEXT,
      ];
      return JSON.parse(execFileSync(process.execPath, args.map(String), { encoding: 'utf8' }));
    });
    const own = [];
    while (own.length < repeats) own.push(await ours(join(folder, `${nodes}-${own.length}.retac`), nodes, sample));
    for (const [what, field, each] of [
      ['Each node, saved', 'run', nodes],
      ['Reading the history', 'read', 1],
    ]) {
      const warm = (times) => median(times.slice(repeats / 2).map((one) => one[field])) / each;
      const [peer, mine] = [Math.min(...peers.map(warm)), warm(own)];
      console.log(
        `| ${nodes} | ${what} | ${peer.toPrecision(3)} | ${mine.toPrecision(3)} | ${(peer / mine).toFixed(1)} |`,
      );
    }
  }
  rmSync(folder, { recursive: true });
}
