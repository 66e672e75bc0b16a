import { rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { viewOf } from '../../../src/runs/view';
import { readRun } from '../../../src/storage/run-reader';
import { desk, workedExample } from '../../support/desk';

const WORDS = [
  'r1',
  'r3',
  'e1',
  's1',
  's1.1',
  'z1',
  'A',
  'plan',
  'evidence',
  'answer',
  'source_validity',
  'object_detection',
  'inspect_frames',
  'detections.0.box',
  'argmin',
  'divide',
  '__proto__',
  'constructor',
  'a[',
  '',
  '{{ x }}',
];

/** Anything that the request's schema allows, as a small model under a grammar would give. */
function arbitraryOf({ anyOf, enum: values, type, items, properties }) {
  if (anyOf) return fc.oneof(...anyOf.map(arbitraryOf));
  if (values) return fc.constantFrom(...values);
  if (type === 'array') return fc.array(arbitraryOf(items), { maxLength: 2 });
  if (type === 'object')
    return fc.record(Object.fromEntries(Object.entries(properties).map(([name, field]) => [name, arbitraryOf(field)])));
  if (type === 'null') return fc.constant(null);
  return type === 'string' ? fc.constantFrom(...WORDS) : fc.integer({ min: -1, max: 33 });
}

/** `sound`, with some of its parts, at any depth, replaced by nonsense. Wholly random replies would all be refused. */
function spoilt(sound, schema) {
  const own = schema.anyOf?.find(({ type }) => type === (Array.isArray(sound) ? 'array' : typeof sound)) ?? schema;
  const fields =
    sound &&
    own.properties &&
    Object.entries(own.properties).map(([name, field]) => [name, spoilt(sound[name] ?? null, field)]);
  const kept = fields
    ? fc.record(Object.fromEntries(fields))
    : own.items && sound
      ? fc.tuple(...sound.map((item) => spoilt(item, own.items)))
      : fc.constant(sound);
  return fc.oneof({ arbitrary: kept, weight: 9 }, { arbitrary: arbitraryOf(schema), weight: 1 });
}

test('well-formed nonsense from any role ends in a clear status, never a crash', async () => {
  let seed = 0;
  const { ask, file } = await desk({
    script(call) {
      let sound = null;
      try {
        sound = workedExample(call);
      } catch {
        // Earlier nonsense left the script nothing to go on.
      }
      const { schema } = call.body.response_format.json_schema;
      return fc.sample(sound ? spoilt(sound, schema) : arbitraryOf(schema), { seed: seed++, numRuns: 1 })[0];
    },
    profile: { imageSize: 32 },
  });
  const statuses = new Set();
  for (let runs = Number(process.env.RETAC_PROPERTY_RUNS ?? 60); runs > 0; runs--) {
    rmSync(file, { force: true });
    const { status, answer, note = '' } = await ask();
    expect(`${status} ${note}`).toMatch(/^(DIRECT|VERIFIED|UNVERIFIED The |FAILED scripted gave no usable)/);
    expect(['A', 'B', 'C', null]).toContain(answer);
    expect(viewOf(readRun(file)).branch.status).toBe(status);
    statuses.add(status);
  }
  expect([...statuses]).toEqual(expect.arrayContaining(['UNVERIFIED', 'FAILED']));
}, 600_000);
