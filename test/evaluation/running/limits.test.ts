import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { Ledger } from '../../../src/evaluation/running/ledger';
import { Tally } from '../../../src/evaluation/running/standing';
import { Throttle } from '../../../src/evaluation/running/throttle';
import { scratch } from '../../support/environment';
import { completion, Raw } from '../../support/scripted-endpoint';
import { everyRole, laboratory, linesIn, questionIn, rowsOf } from './support';

const DIRECT = { agent: 'direct', frames: 1 };
const refusal = (status, message = 'No.') => new Raw({ error: { message } }, status);
const statuses = ({ outcomes }) => [...new Set(outcomes.map(({ status }) => status))];

describe('an endpoint', () => {
  test('that refuses the key stops the evaluation early, and nothing is lost by it', async () => {
    let isMended = false;
    const { run, endpoint } = await laboratory({
      rows: rowsOf(60),
      script: (call) => (isMended ? everyRole(call) : refusal(401)),
    });
    expect((await run(DIRECT)).stopped).toMatch(/5 failed calls in a row.*refused the key.*Set KEY/);
    expect(endpoint.calls.length).toBeLessThan(14);
    isMended = true;
    const resumed = await run(DIRECT);
    expect([resumed.outcomes.length, statuses(resumed)]).toEqual([60, ['ANSWERED']]);
  });

  test('that is dead stops it too', async () => {
    const { run, endpoint } = await laboratory({ rows: rowsOf(200) });
    endpoint.close();
    const { stopped, outcomes } = await run(DIRECT);
    expect(stopped).toMatch(/did not answer/);
    expect(outcomes.length).toBeLessThan(14);
  });

  test('that refuses only some questions does not', async () => {
    const script = (call) => (questionIn(call) % 10 > 0 ? refusal(400, 'The prompt is too long.') : everyRole(call));
    const { run } = await laboratory({ rows: rowsOf(20), script });
    const { stopped, outcomes } = await run({ ...DIRECT, concurrency: 1 });
    expect([stopped, outcomes.length]).toEqual([undefined, 20]);
  });

  test('is told once what it does not take, and not once a question', async () => {
    const script = (call) => ('seed' in call.body ? refusal(400, 'Unsupported parameter: seed') : everyRole(call));
    const { run, endpoint } = await laboratory({ rows: rowsOf(5), script, profile: { seed: 1 } });
    await run({ ...DIRECT, concurrency: 1 });
    expect(endpoint.calls).toHaveLength(6);
  });

  test('that takes three at a time gets every question answered', async () => {
    let [busy, refused] = [0, 0];
    async function script(call) {
      if (busy >= 3) return (refused++, refusal(429));
      busy++;
      await sleep(20);
      return (busy--, everyRole(call));
    }
    const { run } = await laboratory({ rows: rowsOf(60), script });
    const evaluated = await run({ ...DIRECT, concurrency: 16 });
    expect([evaluated.outcomes.length, statuses(evaluated)]).toEqual([60, ['ANSWERED']]);
    expect(refused).toBeLessThan(40);
  });
});

test('the throttle halves once for a wave of refusals, and recovers', async () => {
  const throttle = new Throttle(8);
  const wave = (size, refusal) =>
    Promise.all(Array.from({ length: size }, () => throttle.pass(() => setImmediate({ refusal }))));
  await wave(8, { status: 429, detail: '' });
  expect(throttle.width).toBe(4);
  await wave(4, { status: 400, detail: '' });
  expect(throttle.width).toBe(4);
  await wave(40);
  expect(throttle.width).toBe(8);
});

describe('a cap', () => {
  test('on calls counts retries and earlier commands, and raising it goes on', async () => {
    let seen = 0;
    const { run, endpoint } = await laboratory({ script: (call) => (seen++ === 2 ? refusal(500) : everyRole(call)) });
    const capped = (calls) => run({ caps: { calls }, options: { audit: false } });
    expect(await capped(7)).toMatchObject({ stopped: expect.stringMatching(/7 of 7 are spent/), outcomes: [] });
    await capped(7);
    expect(endpoint.calls).toHaveLength(7);
    const { stopped, folder } = await capped(21);
    expect([stopped, endpoint.calls.length, linesIn(folder).map(({ answer }) => answer)]).toEqual([
      undefined,
      21,
      ['C', 'C'],
    ]);
  });

  // The second model counts far more tokens for a frame than the estimate allows for.
  test.each([
    [{ tokens: 20_000 }, 500],
    [{ tokens: 200_000 }, 15_000],
    [{ dollars: 0.02 }, 500],
  ])('of %o is never passed, though each reply is as long as it may be', async (caps, prompt_tokens) => {
    const usage = { prompt_tokens, completion_tokens: 1000 };
    const script = (call) => new Raw(completion({ content: JSON.stringify(everyRole(call)) }, { usage }));
    const profile = { maxTokens: 1000, prices: { input: 1, output: 1 } };
    const { run, endpoint } = await laboratory({ rows: rowsOf(30), script, profile });
    const evaluated = await run({ ...DIRECT, caps, concurrency: 16 });
    const share = (endpoint.calls.length * (prompt_tokens + 1000)) / (caps.tokens ?? caps.dollars * 1e6);
    expect(share).toBeLessThanOrEqual(1);
    expect(share).toBeGreaterThan(0.7);
    expect([evaluated.stopped, statuses(evaluated)]).toEqual([expect.stringMatching(/Raise --cap-/), ['ANSWERED']]);
  });

  test('holds across processes, and a request that was lost stays at its worst case', async () => {
    const folder = scratch();
    mkdirSync(join(folder, 'spending'));
    const tokens = (input) => ({ input, cached: 0, output: 0, dollars: null });
    const ledger = () => new Ledger(folder, { tokens: 100 });
    const [one, other] = [ledger(), ledger()];
    (await one.reserve(tokens(60)))(tokens(10));
    (await other.reserve(tokens(60)))(null);
    await expect(one.reserve(tokens(31))).rejects.toThrow('70 of 100 are spent, and the next call may take 31');
    await ledger().reserve(tokens(30));
    writeFileSync(join(folder, 'spending/x.jsonl'), '{"calls":"many"}\n');
    await expect(ledger().reserve(tokens(0))).rejects.toThrow('x.jsonl is damaged');
  });
});

test('progress tells the time and the cost that are left', () => {
  const said = [];
  const tally = new Tally(100, 20, ({ message }) => said.push(message));
  tally.add(20, 1, { calls: 60, tokens: 5000, dollars: 1.5 });
  tally.report();
  expect(said).toEqual([expect.stringMatching(/^40 of 100, 1 failed, \$1.50 spent, \d+ s and \$4.50 left$/)]);
});
