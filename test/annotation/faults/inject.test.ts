import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Task } from '../../../src/agents/task';
import { corruptionsOf } from '../../../src/annotation/faults/corruptions';
import { scoreInjections } from '../../../src/annotation/faults/scores';
import { readEvaluation } from '../../../src/evaluation/read';
import { findBranch } from '../../../src/graph/lookup';
import { readRun } from '../../../src/storage/run-reader';
import { scratch } from '../../support/environment';
import { withEvaluation } from '../../support/fault-study';

test.each(['retac', 'gca'])('blame finds the faults injected into %s, in copies of its runs', async (agent) => {
  const folder = scratch();
  await withEvaluation(folder, agent, { errorRate: 0 }, async (retac) => {
    const originals = () =>
      readdirSync(join(folder, agent), { recursive: true })
        .filter((name) => name.endsWith('.retac'))
        .map((name) => readFileSync(join(folder, agent, name), 'utf8'));
    const before = originals();
    const inject = (...args) => retac('inject', agent, '--out', 'faults', '--failures', '2', ...args);
    const { failures, blame, faults } = (await inject('--json')).json();

    expect([failures, blame]).toEqual([2, { exact: 2, stage: 2, wrong: 0, none: 0 }]);
    expect(originals()).toEqual(before);
    expect(readdirSync(join(folder, 'faults'))).toHaveLength(2);
    const { file, fault } = faults.find(({ outcome }) => outcome === 'failure');
    const branch = findBranch(readRun(join(folder, 'faults', file)));
    expect(branch.label).toMatch(/^injected a fault into/);
    expect(branch.visits.has(fault.ref)).toBe(true);
    await expect(inject()).rejects.toThrow(/not empty/);
  });
});

test("blame goes through an evaluation's wrong answers, and skips those that it has labelled", async () => {
  const folder = scratch();
  await withEvaluation(folder, 'retac', { errorRate: 1, role: 'native' }, async (retac, script) => {
    const wrong = readEvaluation(join(folder, 'retac')).outcomes.filter(({ score }) => score === 0);
    script.errorRate = 0;
    const blamed = (await retac('blame', 'retac', '--max-calls', '100', '--json')).json();
    const named = blamed.filter(({ node }) => node !== null);
    expect(blamed.map(({ question }) => question).sort()).toEqual(wrong.map(({ question }) => question).sort());
    expect(named.length).toBeGreaterThan(0);
    const again = await retac('blame', 'retac', '--max-calls', '0');
    expect(again.stdout).toMatch(`${named.length} had one already`);
  });
});

test('each corruption changes one thing, and none is the reply itself', () => {
  const task = new Task({ question: '', choices: ['a', 'b', 'c'], sampling: { frames: [] } });
  const evidence = { claim: 'It is 2 m away.', value: 2, unit: 'm', tool_field: null };
  expect(corruptionsOf({ evidence: [evidence], candidate_answer: 'B' }, task)).toEqual([
    { evidence: [evidence], candidate_answer: 'A' },
    { evidence: [evidence], candidate_answer: 'C' },
    { evidence: [{ ...evidence, value: 6, claim: 'It is 6 m away.' }], candidate_answer: 'B' },
    { evidence: [{ ...evidence, value: 0.5, claim: 'It is 0.5 m away.' }], candidate_answer: 'B' },
  ]);
  expect(corruptionsOf({ code: 'return 1;' }, task)).toEqual([]);
});

test('a method is scored by the node, by the stage, and for naming nothing', () => {
  const at = (id, stage, round = 0) => ({ id, ref: `${id}@${round}`, stage });
  const failure = (fault, blamed) => ({ agent: 'a', outcome: 'failure', fault, blamed, calls: 1, blameCalls: 10 });
  const plan = at('plan', 'planning');
  const scores = scoreInjections([
    failure(plan, plan),
    failure(plan, at('plan', 'planning', 1)),
    failure(at('reasoning', 'reasoning'), undefined),
    { agent: 'a', outcome: 'mended', fault: plan, calls: 1 },
  ]);
  expect(scores).toEqual({
    injected: 4,
    failures: 3,
    blame: { exact: 1, stage: 2, wrong: 1, none: 1 },
    commonest: { exact: 2, stage: 2, wrong: 1, none: 0 },
    verifier: { exact: 0, stage: 0, wrong: 0, none: 3 },
    calls: { blame: 30, injecting: 4 },
  });
});
