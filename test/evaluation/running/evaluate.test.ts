import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ABLATIONS } from '../../../src/evaluation/running/ablations';
import { evaluate } from '../../../src/evaluation/running/evaluate';
import { describeQuote, quote, repeating } from '../../../src/evaluation/running/quote';
import { warningsOf } from '../../../src/evaluation/running/warnings';
import { costOf } from '../../../src/graph/cost';
import { findBranch, findVisit } from '../../../src/graph/lookup';
import { recompute } from '../../../src/runs/recompute';
import { SIGHTINGS } from '../../support/desk';
import { ROOT } from '../../support/paths';
import { Raw } from '../../support/scripted-endpoint';
import { QUESTIONS, ROOM, scriptedGca, trueDetector } from '../../support/scripted-gca';
import { plantedDetector } from '../../support/tool-server';
import { everyRole, laboratory, linesIn, questionIn, rowsOf, runOf, writeLines } from './support';

const DIRECT = { agent: 'direct', frames: 1 };
const figures = ({ outcomes }, pick) => Object.fromEntries(outcomes.map((one) => [one.variant, pick(one)]));

test('a question is an ordinary run, with its truth, and trials share nothing', async () => {
  const { run, endpoint, host } = await laboratory({ rows: rowsOf(1) });
  const evaluated = await run({ trials: 2, options: { audit: false } });
  expect([endpoint.takeRoles().length, evaluated.spent.calls]).toEqual([20, 20]);
  const outcome = evaluated.outcomes.find(({ trial }) => trial === 1);
  expect(outcome).toMatchObject({ status: 'VERIFIED', answer: 'C', score: 1, cost: { calls: 10 } });
  expect(outcome.rounds).toEqual([
    { answer: 'A', score: 0, calls: 6, recovery: 'REPERCEIVE' },
    { answer: 'C', score: 1, calls: 10, recovery: null },
  ]);
  expect(runOf(evaluated, outcome).header).toMatchObject({ trial: 1, truth: { question: '0', answer: 'C' } });
  const { history, branch } = await recompute(host, join(evaluated.folder, outcome.run), { prompts: 'today' });
  expect([history.branches.get(branch).label, endpoint.calls]).toEqual(['no change', []]);
});

describe("the papers' ablations", () => {
  test("ReTAC's variants pay once for what they have in common", async () => {
    const { run, endpoint } = await laboratory({ rows: rowsOf(1) });
    const evaluated = await run({
      variants: ABLATIONS.retac,
      options: { audit: false, roleModels: { planner: 'other' } },
    });
    expect(figures(evaluated, ({ status, answer, cost }) => `${status} ${answer} ${cost.calls}`)).toMatchObject({
      retac: 'VERIFIED C 10',
      direct: 'ANSWERED A 1',
      cot: 'ANSWERED A 1',
      'always-refine': 'VERIFIED C 10',
      'never-refine': 'DIRECT B 1',
      'general-planning': 'VERIFIED C 10',
      'full-restart': 'VERIFIED C 12',
      'general-reflection': expect.stringMatching(/^UNVERIFIED \w 13$/),
      'budget-3': 'VERIFIED C 10',
    });
    const of = (name) => evaluated.outcomes.find(({ variant }) => variant === name);
    expect(findBranch(runOf(evaluated, of('retac'))).label).toBe('retac');
    expect(of('full-restart').rounds).toMatchObject([
      { answer: 'A', calls: 6, recovery: 'RESTART' },
      { answer: 'C', calls: 12, recovery: null },
    ]);
    const roles = endpoint.takeRoles();
    expect(roles.filter((role) => role === 'native')).toHaveLength(2);
    expect(roles.length).toBeLessThan(35);
    expect(readdirSync(join(evaluated.folder, 'runs'))).toHaveLength(3);
  });

  test("GCA's ladder", async () => {
    const { question, choices, answer } = QUESTIONS.direction;
    const gca = scriptedGca();
    const { run } = await laboratory({
      rows: [{ media: ROOM, question, choices, answer }],
      script: (call) => (call.role === 'cot' ? everyRole(call) : gca(call)),
      tools: trueDetector,
    });
    const evaluated = await run({ variants: ABLATIONS.gca });
    expect(evaluated.outcomes.map(({ status }) => status)).toEqual(Array(6).fill('ANSWERED'));
    expect(figures(evaluated, ({ score }) => score)).toMatchObject({ gca: 1, cot: 0 });
  });
});

test('any id gets a file of its own inside the folder', async () => {
  const ids = ['../../up', 'a', 'A', 'a/b', 'a_b', 'CON', '-rf', '__proto__', 'é'.repeat(400)];
  const { run } = await laboratory({ rows: rowsOf(ids.length).map((row, i) => ({ ...row, id: ids[i] })) });
  const { folder, outcomes } = await run(DIRECT);
  expect(outcomes.map(({ question }) => question).sort()).toEqual(ids.toSorted());
  const names = readdirSync(join(folder, 'runs')).map((name) => name.toLowerCase());
  expect(new Set(names.filter((name) => /^\w[\w.-]{1,90}$/.test(name))).size).toBe(ids.length);
});

test.each([
  [
    (rows) => rows.with(1, { ...rows[1], media: 'gone.mp4' }),
    {},
    /missing for 1 question of 2:\n.*gone.mp4 does not exist/,
  ],
  [(rows) => rows.map((row) => ({ ...row, question: undefined })), {}, /question/],
  [(rows) => [...rows, rows[0]], {}, /id/],
  [(rows) => rows, { ids: ['7'] }, /lacks 1 id: 7/],
  [(rows) => rows, { variants: [{ name: 'a' }, { name: 'a' }] }, /Two variants are named "a"/],
  [(rows) => rows, { edits: [{ question: '9', node: 'plan', value: {} }] }, /lacks 1 edited question: 9/],
  [(rows) => rows, { reuse: '.' }, /is not an evaluation/],
  [(rows) => rows, { caps: { tokens: 1e6 } }, /has no maxTokens/],
  [(rows) => rows, { options: { model: 'unknown' } }, /No endpoint is set/],
])('bad input is refused before anything is written or spent (%#)', async (spoil, wanted, message) => {
  const { run, endpoint, path } = await laboratory({ rows: spoil(rowsOf(2)) });
  await expect(run(wanted)).rejects.toMatchObject({ kind: 'input', message: expect.stringMatching(message) });
  expect([endpoint.calls, existsSync(path('first'))]).toEqual([[], false]);
});

describe('resuming', () => {
  test('adds questions and trials, and refuses any other change', async () => {
    const { run, endpoint, writePrompt, data } = await laboratory();
    const same = { options: { budget: 0 }, trials: 2 };
    await run({ ...same, trials: 1, ids: ['1'] });
    const { folder } = await run(same);
    expect([endpoint.takeRoles().length, linesIn(folder).length]).toEqual([4 * 6, 4]);

    const stored = readFileSync(join(folder, 'evaluation.json'), 'utf8');
    const refuses = (wanted, cause) => expect(run({ ...same, ...wanted })).rejects.toThrow(cause);
    await refuses({ options: { budget: 1 } }, 'options.budget is not the same');
    await refuses({ frames: 8 }, 'frames is not the same');
    await refuses({ agent: 'cot' }, 'variants is not the same');
    await refuses({ trials: 1 }, 'it has 2 trials');
    await refuses({ ids: ['0'] }, '1 question now changed or left out (1)');
    await refuses({ edits: [{ question: '0', node: 'plan', value: {} }] }, 'edits is not the same');
    writeLines(data, rowsOf(2).with(0, { ...rowsOf(1)[0], answer: 'A' }));
    await refuses({}, '1 question now changed or left out (0)');
    writePrompt('planner', 'Plan.');
    await refuses({}, 'prompts.planner is not the same');
    expect([endpoint.calls, readFileSync(join(folder, 'evaluation.json'), 'utf8')]).toEqual([[], stored]);
  });

  test('keeps a second command out', async () => {
    let second;
    const lab = await laboratory({
      rows: rowsOf(1),
      script: async (call) => ((second = await lab.run(DIRECT).catch(({ message }) => message)), everyRole(call)),
    });
    expect((await lab.run(DIRECT)).outcomes).toHaveLength(1);
    expect(second).toMatch(/is being written by process/);
  });

  test('mends a torn outcome from its run, and a run whose header was cut short', async () => {
    const { run, endpoint } = await laboratory();
    const { folder, outcomes } = await run(DIRECT);
    writeFileSync(join(folder, 'results.jsonl'), '{"question":"0","ta');
    writeFileSync(join(folder, outcomes[0].run), '{"format":"retac-r');
    await run(DIRECT);
    expect([endpoint.calls.length, linesIn(folder).map(({ answer }) => answer)]).toEqual([3, ['A', 'A']]);
  });

  test('asks again after a failure of the surroundings, but gives the model no second chance', async () => {
    let isMended = false;
    const faults = { 0: new Raw({ error: { message: 'Blocked.' } }, 400), 1: 'No JSON here.' };
    const script = (call) => (!isMended && faults[questionIn(call)]) || everyRole(call);
    const { run, endpoint } = await laboratory({ rows: rowsOf(3), script });
    const first = await run(DIRECT);
    expect(warningsOf(first.outcomes)).toHaveLength(2);
    isMended = true;
    endpoint.takeRoles();
    const { outcomes, folder } = await run(DIRECT);
    expect(endpoint.calls.map(questionIn)).toEqual(['0']);
    expect(outcomes.map(({ question, status }) => question + status).sort()).toEqual([
      '0ANSWERED',
      '1FAILED',
      '2ANSWERED',
    ]);
    expect(linesIn(folder)).toHaveLength(4);
  });

  test('runs a tool again that was out of order', async () => {
    let isMended = false;
    const { object_detection } = plantedDetector(SIGHTINGS);
    const run = (...given) => (isMended ? object_detection.run(...given) : Promise.reject(new Error('Out of memory')));
    const script = (call) =>
      call.role === 'perceiver' && !isMended ? { evidence: [], unresolved: ['r3'], conflicts: [] } : everyRole(call);
    const lab = await laboratory({
      rows: rowsOf(1),
      script,
      tools: { object_detection: { ...object_detection, run } },
    });
    expect(warningsOf((await lab.run()).outcomes)).toEqual([expect.stringMatching(/lacked a tool.*Out of memory/)]);
    isMended = true;
    lab.endpoint.takeRoles();
    const { outcomes } = await lab.run();
    expect([outcomes[0].answer, warningsOf(outcomes)]).toEqual(['C', []]);
    expect(lab.endpoint.takeRoles()).not.toContain('planner');
  });

  test('goes on after a cancel, which is no failure', async () => {
    const cancel = new AbortController();
    const script = (call) => (questionIn(call) === '1' && cancel.abort(), everyRole(call));
    const { run } = await laboratory({ rows: rowsOf(3), script });
    const cut = await run({ ...DIRECT, concurrency: 1 }, { signal: cancel.signal });
    expect(cut).toMatchObject({ stopped: expect.stringMatching(/Cancelled/), outcomes: [{ question: '0' }] });
    expect(await run(DIRECT)).toMatchObject({ stopped: undefined, spent: { calls: 2 } });
  });
});

test('it resumes after a patch release, and after no other', async () => {
  const { run } = await laboratory();
  const { folder, manifest } = await run({ caps: { calls: 3 } });
  const begunBy = (retac) =>
    writeFileSync(
      join(folder, 'evaluation.json'),
      JSON.stringify({ ...manifest, versions: { ...manifest.versions, retac } }),
    );
  begunBy('0.0.1');
  await expect(run()).rejects.toThrow(/versions.retac is not the same/);
  begunBy(manifest.versions.retac.replace(/\d+$/, '99'));
  expect((await run()).stopped).toBeUndefined();
});

test('an evaluation is repeated under the caps that it was last given', async () => {
  const { run, path } = await laboratory();
  const { folder } = await run({ caps: { calls: 3 } });
  expect(repeating(folder, path('second')).caps).toEqual({ calls: 3 });
  await run({ caps: { calls: 5 } });
  expect(repeating(folder, folder).caps).toEqual({ calls: 5 });
});

test('reuse quotes, and pays for, only what a new prompt changes', async () => {
  const profile = { prices: { input: 1, output: 2 } };
  const { run, host, endpoint, server, writePrompt, path } = await laboratory({ profile });
  const variants = [{ name: 'strict', options: { budget: 0 } }, { name: 'usual' }];
  const first = await run({ variants, options: { audit: false } });
  [endpoint, server].forEach(({ calls }) => calls.splice(0));
  const request = repeating(first.folder, path('second'));
  expect(await quote(host, request)).toMatchObject({
    runs: { kept: 2 },
    calls: { will: 0, may: 0, kept: 20 },
    tokens: 0,
  });

  writePrompt('reasoner', `Think hard.\n${readFileSync(join(ROOT, 'src/agents/retac/templates/reasoner.md'), 'utf8')}`);
  const quoted = await quote(host, request);
  expect(quoted).toMatchObject({ runs: { kept: 0, changed: 2, new: 0 }, calls: { will: 2 } });
  expect(quoted.calls.will + quoted.calls.may + quoted.calls.kept).toBe(20);
  expect(describeQuote(quoted)).toMatch(/^2 calls will run.*Last time they took \$0.0/);
  expect([endpoint.calls, existsSync(path('second'))]).toEqual([[], false]);

  const second = await evaluate(host, request);
  expect([endpoint.takeRoles(), server.calls]).toEqual([Array(4).fill('reasoner'), []]);
  expect(second.spent.dollars).toBeLessThan(1.1 * quoted.dollars);
  expect(figures(second, ({ answer, cost }) => answer + cost.calls)).toEqual({ strict: 'A6', usual: 'C10' });
  const history = runOf(second, second.outcomes[0]);
  expect(costOf(history, history.branches.get('main')).new.calls).toBe(1);
});

test("edits make an oracle's result, and nothing is spent on what they replace", async () => {
  const { run, endpoint } = await laboratory({ rows: rowsOf(3) });
  const edits = [
    { question: '0', node: 'evidence/s1.1@0', value: { value: 4 } },
    { question: '0', node: 'evidence/e1', value: { value: 9 } },
    { question: '1', node: 'evidence/s9.1', value: { value: 4 } },
    { question: '2', node: 'evidence/e1', value: { colour: 4 } },
  ];
  const wanted = { edits, options: { budget: 0, audit: false } };
  const evaluated = await run(wanted);
  const [edited, unreached, malformed] = evaluated.outcomes.toSorted((a, b) => a.question - b.question);
  expect(evaluated.manifest.oracle).toBe(true);
  expect(edited).toMatchObject({ status: 'VERIFIED', answer: 'C', cost: { calls: 7 } });
  expect(runOf(evaluated, edited).branches.get(edited.branch).edits).toHaveLength(2);
  expect(unreached).toMatchObject({
    answer: 'A',
    note: expect.stringMatching(/never reached the edited evidence\/s9.1/),
  });
  expect(malformed).toMatchObject({ status: 'FAILED', note: expect.stringMatching(/no field "colour"/) });
  expect(endpoint.takeRoles()).toHaveLength(7 + 6 + 1);

  writeFileSync(join(evaluated.folder, 'results.jsonl'), '');
  expect((await run(wanted)).outcomes).toContainEqual(edited);
  expect(endpoint.calls).toEqual([]);
});

test.each([
  ['a plain value', () => 4],
  ["the node's whole value", (whole) => ({ ...whole, value: 4 })],
])('an edit may be %s, and is in the quote', async (_, valueFrom) => {
  const { run, request, host, endpoint } = await laboratory({ rows: rowsOf(1) });
  const same = { variants: [{ name: 'a', options: { budget: 0 } }, { name: 'b' }], options: { audit: false } };
  const first = await run(same);
  const { value } = findVisit(findBranch(runOf(first, first.outcomes[0])), 'evidence/s1.1');
  const edits = [{ question: 0, node: 'evidence/s1.1', value: valueFrom(value) }];
  const wanted = { ...same, edits, reuse: first.folder, out: 'oracle' };
  const { calls } = await quote(host, request(wanted));
  endpoint.takeRoles();
  const oracle = await run(wanted);
  expect(figures(oracle, ({ answer, recoveries }) => answer + recoveries)).toEqual({ a: 'C0', b: 'C0' });
  expect(findBranch(runOf(oracle, oracle.outcomes[0])).label).toBe('a, oracle: edited evidence/s1.1');
  expect(calls.will).toBeGreaterThan(0);
  expect(calls.will).toBeLessThanOrEqual(endpoint.calls.length);
  const again = await quote(host, request({ ...wanted, reuse: oracle.folder, out: 'again' }));
  expect(again.calls).toMatchObject({ will: 0, may: 0 });
});

test('a folder that the first release wrote can be repeated, and damage to it is named', async () => {
  const { path } = await laboratory();
  cpSync(join(ROOT, 'test/fixtures/evaluation-inputs-1'), path('old'), { recursive: true });
  expect(repeating(path('old'), 'new')).toMatchObject({
    ids: ['1'],
    variants: [{ agent: 'direct', base: { model: { name: 'scripted' } } }],
    edits: [{ question: '1', node: 'reasoning', value: { candidate_answer: 'B' } }],
  });
  appendFileSync(path('old/inputs.json'), '}');
  expect(() => repeating(path('old'), 'new')).toThrow(/inputs.json/);
});
