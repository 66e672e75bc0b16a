import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { variantIn } from '../../../src/cli/variants';
import { CALLS_EACH, commandsFor } from './killing';

test('killed 20 times, it answers every question once, and pays again only for calls in flight', async () => {
  const [size, atOnce] = [24, 2];
  let running;
  let fatal;
  const { evaluating, endpoint, expectEachOnce } = await commandsFor(size, (count) => {
    // Before the reply, or at some moment while the reply is being recorded.
    if (count === fatal) setTimeout((child) => child.kill('SIGKILL'), count % 5, running.child);
  });
  const start = () => (running = evaluating('--base-url', endpoint.url, '--concurrency', String(atOnce), '--json'));
  for (let kills = 0; kills < 20; kills++) {
    fatal = endpoint.calls.length + 1 + (kills % 6);
    expect((await start()).status).toBeNull();
  }
  fatal = undefined;
  const last = await start();
  expect([last.status, last.json()]).toMatchObject([
    0,
    { overall: 0, questions: size, failed: 0, meanCalls: CALLS_EACH },
  ]);
  expectEachOnce();
  expect(endpoint.calls.length).toBeLessThanOrEqual(size * CALLS_EACH + 20 * atOnce);
}, 180_000);

test('the command takes files as editors save them, and its status tells how it ended', async () => {
  const { evaluating, endpoint, folder } = await commandsFor(3);
  writeFileSync(join(folder, 'ids.txt'), '\uFEFF0 \r\n\r\n2\r\n');
  const line = { question: 0, node: 'reasoning', value: { candidate_answer: 'C' } };
  writeFileSync(join(folder, 'edits.jsonl'), `\uFEFF${JSON.stringify(line)}\r\n\r\n`, 'utf16le');
  const flags = [
    '--base-url',
    endpoint.url,
    '--ids',
    'ids.txt',
    '--edits',
    'edits.jsonl',
    '--variant',
    'plain: --no-audit',
  ];

  expect((await evaluating(...flags, '--dry-run', '--json')).json().runs).toEqual({ kept: 0, changed: 0, new: 2 });
  expect(await evaluating(...flags, '--cap-calls', '3')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/3 of 3/),
  });
  expect(await evaluating(...flags)).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/plain \(oracle\) +50.00/),
  });
  expect(await evaluating(...flags, '--budget', '0')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/another experiment/),
  });
});

test("a variant is a name and `retac run`'s flags", () => {
  expect(variantIn('small: --agent gca --no-formulas --model qwen:8b')).toEqual({
    name: 'small',
    agent: 'gca',
    options: { formulas: false, model: 'qwen:8b', roleModels: {} },
  });
  expect(() => variantIn('--budget 0')).toThrow('does not begin with a name');
  expect(() => variantIn('a: --bugdet 0')).toThrow("unknown option '--bugdet'");
  expect(() => variantIn('a: budget=0')).toThrow('Write a name, a colon and options');
  expect(() => variantIn('a: --prompts mine')).toThrow('--prompts is the same for every variant');
});
