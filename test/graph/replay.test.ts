import { readFileSync, rmSync, statSync, truncateSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { retacAgent } from '../../src/agents/retac/agent';
import { memoryJournal } from '../../src/graph/history';
import { findBranch } from '../../src/graph/lookup';
import { EndpointModel } from '../../src/models/endpoint/endpoint-model';
import { ToolServer } from '../../src/operations/remote/server';
import { contextFor } from '../../src/runs/execute';
import { readRun } from '../../src/storage/run-reader';
import { desk } from '../support/desk';
import { plantedDetector } from '../support/tool-server';
import { erraticReply } from './erratic-model';
import { NaiveGraph } from './naive-graph';

const ROLES = retacAgent.roles;
/** It prints every input, so that a function of the inputs is a function of the request. */
const templateOf = ({ inputs }, variant) =>
  variant +
  Object.keys(inputs.shape)
    .map((name) => `{{ ${name} | json }}`)
    .join();
const EDITS = {
  evidence: (_, n) => ['value', 1 + (n % 6)],
  requirement: (_, n) => ['status', n % 2 ? 'SUPPORTED' : 'UNRESOLVED'],
  step: (_, n) => ['arguments.box_threshold', n % 2 ? 0.5 : 0.95],
  record: ({ detections }) => ['detections', detections.slice(1)],
  reasoning: (_, n) => ['candidate_answer', 'ABC'[n % 3]],
  verdict: (_, n) => ['result', n % 3 ? 'PASS' : 'FAIL'],
};

const action = fc.record({
  kind: fc.constantFrom('edit', 'edit', 'edit', 'prompt', 'retake'),
  pick: fc.nat(999),
  number: fc.nat(99),
  /** Where each kill falls, in thousandths of what the replay wrote. */
  kills: fc.array(fc.nat(999), { maxLength: 2 }),
});

test('after any edits, prompt changes, retakes and kills, a run equals a naive evaluation, and pays for nothing twice', async () => {
  const { host, file, ask, change, writePrompt } = await desk();
  const { run: detect } = plantedDetector({
    table: [[1, 0.6], 3],
    lamp: [2, 4],
    stool: [[1, 0.7], 2],
  }).object_detection;
  vi.spyOn(ToolServer.prototype, 'catalogue').mockResolvedValue({
    name: 'planted',
    version: '1',
    tools: [{ name: 'object_detection', inputSchema: {} }],
  });
  vi.spyOn(ToolServer.prototype, 'call').mockImplementation(async (_, args) => detect(args));
  const answer = vi.spyOn(EndpointModel.prototype, 'answer').mockImplementation(async (question, { draws }) => {
    const { reply, fault } = question.accept(erraticReply(question, draws));
    if (fault) throw new Error(fault);
    return { reply, try: { outcome: 'accepted', reply: '', usage: null, ms: 0 } };
  });
  const paidLines = () =>
    readFileSync(file, 'utf8')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line))
      .filter((entry) => entry.type === 'results' && entry.try);
  const seen = new Set();

  const property = fc.asyncProperty(
    fc.nat(9999),
    fc.array(action, { minLength: 1, maxLength: 6 }),
    async (variant, actions) => {
      rmSync(file, { force: true });
      for (const role of ROLES) writePrompt(role.name, templateOf(role, 0));
      const edits = [];
      const retakes = new Map();

      /** Does `work`, and checks that each call that it made is in the file. */
      async function paying(work) {
        const before = statSync(file, { throwIfNoEntry: false }) ? paidLines().length : 0;
        answer.mockClear();
        const run = await work();
        expect(answer.mock.calls.length).toBe(paidLines().length - before);
        return run;
      }

      async function compare(run) {
        const history = readRun(file);
        const branch = findBranch(history);
        const graph = new NaiveGraph(edits, retakes);
        const expected = await retacAgent.run({ ...contextFor(host, file, memoryJournal(history), branch), graph });
        expect(branch.result).toEqual(expected);
        for (const visit of branch.visits.values())
          expect(visit.value, visit.ref).toEqual(graph.visited.get(visit.ref).value);
        const keys = paidLines().flatMap(({ values }) => Object.keys(values));
        expect(keys).toHaveLength(new Set(keys).size);
        for (const word of [
          run.status,
          ...run.view.nodes.map(({ kind, value, id }) => (kind === 'recovery' ? value.action : id.split('/').at(-1))),
        ])
          seen.add(word);
        if (run.view.edits.some(({ stale }) => stale)) seen.add('stale');
        return graph;
      }

      let run = await paying(() => ask({ question: `Which appears first? (${variant})` }));
      let naive = await compare(run);
      for (const { kind, pick, number, kills } of actions) {
        const among = (test) => run.view.nodes.filter(test).at(pick % run.view.nodes.filter(test).length);
        const wanted = { prompts: 'today' };
        if (kind === 'prompt')
          writePrompt(ROLES[pick % ROLES.length].name, templateOf(ROLES[pick % ROLES.length], number % 3));
        if (kind === 'retake') {
          const { ref } = among(({ effect }) => effect?.paid);
          const { asked } = naive.visited.get(ref);
          retakes.set(asked, Math.max(0, ...retakes.values()) + 1);
          wanted.retakes = [{ node: ref }];
        }
        if (kind === 'edit') {
          const node = among((one) => one.kind in EDITS);
          const [path, value] = EDITS[node.kind](node.value, number);
          edits.push({ origin: naive.visited.get(node.ref).origin, path, value });
          wanted.edits = [{ node: node.ref, path, value }];
        }

        let begun;
        const hooks = { onStart: () => (begun = statSync(file).size) };
        run = await paying(() => change(wanted, hooks));
        // The file is append-only, so a kill at any moment leaves some prefix of it.
        for (const kill of kills) {
          truncateSync(file, begun + Math.floor(((statSync(file).size - begun - 2) * kill) / 1000));
          const { id } = run.view.branch;
          // A line that lacks only its newline is whole, which `paidLines` would miscount.
          if (readFileSync(file, 'utf8').endsWith('}')) truncateSync(file, statSync(file).size - 1);
          run = await paying(() => change({ prompts: 'today' }, hooks));
          expect(run.view.branch.id).toBe(id);
        }
        naive = await compare(run);
      }
    },
  );
  await fc.assert(property, { seed: 20270102, numRuns: Number(process.env.RETAC_PROPERTY_RUNS ?? 30) });
  expect([...seen]).toEqual(
    expect.arrayContaining([
      'DIRECT',
      'VERIFIED',
      'UNVERIFIED',
      'REPLAN',
      'REPERCEIVE',
      'REREASON',
      'recheck',
      'stale',
    ]),
  );
}, 600_000);
