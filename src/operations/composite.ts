// A composite is one step of a plan that holds several operations. It is spread out before it runs, so that each
// inner record is a node of its own.
import * as z from 'zod';
import { Space } from '../geometry/space';
import { unique } from '../lists';
import type { Operation } from './operation';
import { Call, Id, mapReferences, Reference, repeatedIds } from './steps';

export const COMPOSITE = 'composite';

const RESERVED = ['error', 'spaces', 'source_frames'];
const Output = z.object({
  name: Id.refine((name) => !RESERVED.includes(name), `expected a name other than ${RESERVED.join(', ')}`),
  ...Reference.shape,
});

/** Strict endpoints refuse an object with free keys, so planners write a list. People may write either. */
const listed = (outputs: unknown) => {
  const named = z.record(z.string(), Reference).safeParse(outputs).data;
  return named ? Object.entries(named).map(([name, reference]) => ({ name, ...reference })) : outputs;
};

const Args = z.strictObject({
  operations: z
    .array(Call)
    .min(1)
    .max(50)
    .describe('The inner steps. They may refer to each other, and to other steps of the plan.'),
  exposed_outputs: z
    .preprocess(listed, z.array(Output).min(1))
    .describe(
      "For each value to expose: its name in the record, an inner step's id, and a field of that step's record.",
    ),
});

const Exposed = z.looseObject({
  spaces: z.record(z.string(), Space).describe('The coordinate frame and units of each exposed 3D value.'),
  source_frames: z.array(z.int()),
});

/** What the last of the spread steps is given. */
const Gathered = z.object({
  outputs: z.array(z.object({ name: z.string(), operation: z.string(), value: z.unknown(), record: z.unknown() })),
});

export const compositeOf = (primitives: readonly Operation[]): Operation<unknown, z.infer<typeof Exposed>> => ({
  name: COMPOSITE,
  description:
    'Runs several of the other operations as one step. Its record holds only the exposed values, each under its name.',
  args: Args,
  record: Exposed,
  instant: true,
  version: () => 1,
  run(args) {
    const { outputs } = Gathered.parse(args);
    const spaces = outputs.flatMap(({ name, record }) => spacesAt(record).map((space) => [name, space] as const));
    const frames = outputs.flatMap(
      ({ operation, record }) => primitives.find(({ name }) => name === operation)?.framesToRead(record) ?? [],
    );
    const values = Object.fromEntries(outputs.map(({ name, value }) => [name, value]));
    const source_frames = unique(frames).sort((a, b) => a - b);
    return Promise.resolve({ record: { ...values, spaces: Object.fromEntries(spaces), source_frames } });
  },
  framesToRead: ({ source_frames }) => source_frames,
  summarize: (record) =>
    Object.entries(record)
      .filter(([name]) => !RESERVED.includes(name))
      .map(([name, value]) => (typeof value === 'object' ? name : `${name} ${JSON.stringify(value)}`))
      .join(', '),
});

/** The spaces of a record's field, or of all of it. A composite's values may each have their own. */
export function spacesAt(record: unknown, field?: string | null): Space[] {
  const exposed = Exposed.safeParse(record).data?.spaces;
  if (!exposed) return [Space.safeParse(record).data ?? []].flat();
  const [first] = field?.split(/[.[]/) ?? [];
  return Object.entries(exposed).flatMap(([name, space]) => (!first || name === first ? space : []));
}

export interface SpreadCall extends Call {
  /** The id of the composite that it is a part of. */
  within?: string;
  /** It gathers a composite's exposed values, and does not combine them. */
  gathers?: boolean;
}

/** The calls that a step stands for, its own last. The inner step `a` of `s1` is `s1.a`. */
export function spread(step: Call): SpreadCall[] {
  const args = step.operation === COMPOSITE ? Args.safeParse(step.arguments).data : undefined;
  if (!args) return [step];
  const innerStep = (id: string) => args.operations.find((inner) => inner.id === id);
  const outerId = (id: string) => (innerStep(id) ? `${step.id}.${id}` : id);
  const inner = args.operations.map(({ id, operation, arguments: given }) => ({
    id: outerId(id),
    operation,
    arguments: Call.shape.arguments.parse(mapReferences(given, (to) => ({ ...to, ref: outerId(to.ref) }))),
    within: step.id,
  }));
  const outputs = args.exposed_outputs.map(({ name, ref, field }) => ({
    name,
    operation: innerStep(ref)?.operation ?? '',
    value: { ref: outerId(ref), field },
    record: { ref: outerId(ref) },
  }));
  return [...inner, { id: step.id, operation: COMPOSITE, arguments: { outputs }, gathers: true }];
}

/** What is wrong with a composite as a whole. Its inner steps are checked like any other. */
export function compositeFaults({ id, operation, arguments: given }: Call) {
  const args = operation === COMPOSITE ? Args.safeParse(given).data : undefined;
  if (!args) return [];
  const { operations, exposed_outputs } = args;
  const faults = [
    ...repeatedIds(exposed_outputs.map(({ name }) => ({ id: name }))),
    ...operations.filter((inner) => inner.operation === COMPOSITE).map((inner) => `${inner.id} is a composite too`),
    ...exposed_outputs
      .filter(({ ref }) => !operations.some((inner) => inner.id === ref))
      .map(({ name, ref }) => `${name} is taken from ${ref}, which is not one of its inner steps`),
  ];
  return faults.map((fault) => `${id}: ${fault}`);
}
