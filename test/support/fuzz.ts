import fc from 'fast-check';
import { expect } from 'vitest';
import { RetacError } from '../../src/errors';

const VALUE = /"(?:[^"\\\n]|\\.)*"|-?\d[\d.]*|true|false|null/g;
const ODD = ['null', '-1', '0', '1e999', '4294967296', '0.5', '""', '"__proto__"', '[]', '{}', 'true'];

/** The file as mishaps leave it: cut off, with bytes changed, lost or added, or well formed but for one wrong value. */
export function damaged(whole) {
  const bytes = Buffer.from(whole);
  const spliced = (at, cut, put) => Buffer.concat([bytes.subarray(0, at), Buffer.from(put), bytes.subarray(at + cut)]);
  const place = fc.nat(bytes.length - 1);
  const values = [...bytes.toString('latin1').matchAll(VALUE)];
  const value = fc.nat(values.length).map((index) => values[index] ?? { index: 0, 0: '' });
  const other = fc.oneof(
    fc.constantFrom(...ODD),
    value.map((match) => match[0]),
  );
  const splices = [
    fc.tuple(place, fc.constant(bytes.length), fc.constant('')),
    fc.tuple(place, fc.constant(1), fc.uint8Array({ minLength: 1, maxLength: 1 })),
    fc.tuple(place, fc.nat(20), fc.uint8Array({ maxLength: 20 })),
    fc.tuple(value, other).map(([match, put]) => [match.index, match[0].length, put]),
  ];
  return fc.noBias(fc.oneof(...splices)).map((splice) => spliced(...splice));
}

/** `read` takes each case, or refuses it with an error that is meant for users. It has to refuse some. */
export async function expectReadOrRefused(cases, read, numRuns = 200, refusals = [RetacError]) {
  let refused = 0;
  const holds = async (one) => {
    try {
      await read(one);
    } catch (error) {
      if (!refusals.some((Kind) => error instanceof Kind)) throw error;
      refused++;
    }
  };
  await fc.assert(fc.asyncProperty(cases, holds), { seed: 1, numRuns, endOnFailure: true });
  expect(refused).toBeGreaterThan(0);
}
