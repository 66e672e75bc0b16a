// Through the built worker, as runs reach it.
import { afterAll, expect, test } from 'vitest';
import { FORMULAS, formulasFor } from '../../../src/operations/sandbox/formulas';
import { Worker } from '../../../src/worker/client';
import { WORKER_SCRIPT } from '../../support/environment';

const worker = new Worker(WORKER_SCRIPT);
afterAll(() => worker.stop());

const run = (code, variables = {}, formulas = true) => worker.call('sandbox.run', { code, variables, formulas });

test('code sees its variables and the formulas, and returns data', async () => {
  const code = 'console.log(a); return { far: distance(a, [0, 0, 0]), side: sideOf(a), note } // done';
  expect(await run(code, { a: [3, 0, -4], note: '"\\ é\0😀' })).toEqual({
    result: { far: 5, side: 'back-right', note: '"\\ é\0😀' },
  });
  expect(await run('return typeof distance', {}, false)).toEqual({ result: 'undefined' });
  expect(await run('const distance = 2; return distance')).toEqual({ result: 2 });
  expect(await run('return ["\\ud800", "\\\\ud800"]')).toEqual({ result: ['?', '\\ud800'] });
});

test.each([
  ['const a = 1;\nreturn a.b.c', /^Line 2: TypeError: cannot read property 'c' of undefined/],
  ['\n\nreturn (', /^Line \d: SyntaxError/],
  ['throw new RangeError("no")', /^Line 1: RangeError: no/],
  ['throw { why: 1 }', /It threw { why: 1 }/],
  ['throw "x".repeat(1e6)', /^x{499}…$/],
  ['\nreturn dot([1, 2, 3], [1, 2])', /^Line 2: TypeError: in dot\(.*, b is wrong/],
  ['return levelPose([0, 0, 0], [0, 1, 0], [0, 1, 0])', /no level part/],
  ['1 + 1', /plain data, but it is undefined/],
  ['return { far: 0 / 0 }', /its "far" is NaN/],
  ['return new Map()', /plain data/],
  ['const a = []; a.push(a); return a', /circular/],
  ['return "x".repeat(1e6)', /over 20000 characters/],
  ['let a = []; for (let i = 0; i < 50; i++) a = [a]; return a', /nested too deeply/],
  ['for (;;) try { for (;;); } catch {}', /ran for too long/],
  ['return /^(a+)+$/.test("a".repeat(50) + "b")', /ran for too long/],
  ['return Array.prototype.indexOf.call({ length: 2 ** 50 }, 1)', /ran for too long/],
  ['throw { get message() { for (;;); } }', /ran for too long/],
  ['const f = () => f() + 1; return f()', /out of stack/],
  ['return JSON.parse("[".repeat(1e6))', /out of stack/],
  ['const a = []; for (;;) a.push(new Array(1e5).fill(1))', /out of memory/],
  ['let a = null; for (;;) a = { a }', /out of memory/],
  ['return new ArrayBuffer(1e9)', /out of memory/],
  ['return require("fs")', /'require' is not defined/],
  ['return import("fs")', /plain data, but it is \[object Promise\]/],
  ['return fetch', /'fetch' is not defined/],
  ['return dot.constructor("return process")()', /'process' is not defined/],
  ['return Date.now()', /'Date' is not defined/],
  ['return Math.random()', /not a function/],
])('%j is stopped with an error, and the next call works', async (code, error) => {
  expect(await run(code)).toEqual({ error: expect.stringMatching(error) });
  expect(await run('return 1')).toEqual({ result: 1 });
});

test('nothing of one call is left for the next, even among calls that wait together', async () => {
  const codes = ['left = Object.prototype.x = 1; return 0', 'for (let a; ; ) a = [a]', 'return typeof left + {}.x'];
  const [, , last] = await Promise.all(codes.map((code) => run(code)));
  expect(last).toEqual({ result: 'undefinedundefined' });
});

test('formulas are offered by the types in hand, and each can be called', async () => {
  const offered = (...types) => formulasFor(new Set(types)).map(({ signature }) => signature.split('(')[0]);
  expect(offered('box')).toEqual(['boxCenter', 'boxArea', 'boxOverlap']);
  expect(offered('point')).not.toContain('cameraPose');
  expect(offered('camera')).toEqual(expect.arrayContaining(['cameraPose', 'motionBetween', 'subtract']));
  expect(offered()).toEqual([]);
  const names = FORMULAS.map(({ name }) => name);
  expect(await run('return names.filter((name) => !globalThis[name])', { names })).toEqual({ result: [] });
});
