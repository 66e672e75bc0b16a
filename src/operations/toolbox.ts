import { setProperty } from 'dot-prop';
import * as z from 'zod';
import type { Space } from '../geometry/space';
import { shapeOf, type JsonSchema } from '../json-schema';
import { remembered } from '../remembered';
import { describeIssues, jsonSchemaOf } from '../validation';
import type { Report } from '../worker/api';
import { COMPOSITE, compositeFaults, spread } from './composite';
import type { Operation, OperationContext, OperationResult } from './operation';
import { FrameIds, inOrder, mapReferences, Reference, referencesIn, repeatedIds, unknownFrames, Call } from './steps';

const Field = z.object({ name: z.string(), type: z.string(), description: z.string() });

export const Definition = z.object({
  name: z.string(),
  description: z.string(),
  arguments: z.array(Field),
  record: z.array(Field).describe('The fields of what it returns'),
});
export type Definition = z.infer<typeof Definition>;

/** What an operation that could not do its work leaves, for the checks to see. */
const ErrorRecord = z.strictObject({ error: z.string() });
export const errorIn = (record: unknown) => ErrorRecord.safeParse(record).data?.error;

/** An operation with valid arguments, or why there is none. */
export type Invocation =
  { operation: string; args: unknown; space?: Space; reply?: unknown } | { operation: string; error: string };

/** One for each set of operations, so that what is made from it is made once and not in every replay. */
const stepSchemas = new Map<string, z.ZodType<Call['arguments']>>();

/** The operations of one run, on its frames. */
export class Toolbox {
  constructor(
    readonly operations: readonly Operation[],
    private readonly context: Omit<OperationContext, 'report'>,
    private readonly reporter: (node: string) => Report = () => () => undefined,
  ) {}

  /** Other operations, on the same frames. */
  with(operations: readonly Operation[]) {
    return new Toolbox(operations, this.context, this.reporter);
  }

  find(name: string) {
    return this.operations.find((operation) => operation.name === name);
  }

  definitions(names?: readonly string[]) {
    return this.operations.filter(({ name }) => names?.includes(name) ?? true).map(definitionOf);
  }

  /** A step's arguments in a model's reply. The endpoint is told each operation's; `faults` holds the reply to them. */
  stepArguments() {
    const anyOf = this.argumentSchemas();
    const key = JSON.stringify(anyOf);
    const schema =
      stepSchemas.get(key) ??
      z.custom<Call['arguments']>((value) => Call.shape.arguments.safeParse(value).success).meta({ anyOf });
    stepSchemas.set(key, schema);
    return schema;
  }

  private argumentSchemas(): JsonSchema[] {
    const reference = jsonSchemaOf(Reference);
    const primitives = this.operations
      .filter(({ name }) => name !== COMPOSITE)
      .map(({ args }): JsonSchema => {
        const { properties = {}, required } = jsonSchemaOf(args);
        const fields = Object.entries(properties).map(([name, field]): [string, JsonSchema] => [
          name,
          { anyOf: [field, reference] },
        ]);
        return { type: 'object', properties: Object.fromEntries(fields), required };
      });
    const composite = this.find(COMPOSITE);
    if (!composite) return primitives;
    const inner = 'properties.operations.items.properties.arguments';
    return [...primitives, setProperty(structuredClone(jsonSchemaOf(composite.args)), inner, { anyOf: primitives })];
  }

  invocation(operation: string, given: unknown): Invocation {
    const found = this.find(operation);
    const known = this.operations.map(({ name }) => name).join(', ');
    if (!found) return { operation, error: `there is no operation "${operation}" (there are ${known})` };
    const parsed = found.args.safeParse(given);
    if (!parsed.success) return { operation, error: describeIssues(parsed.error) };
    const [unknown] = unknownFrames(FrameIds.safeParse(parsed.data).data?.frame_ids ?? [], this.context.frames.length);
    return unknown ? { operation, error: unknown } : { operation, args: parsed.data };
  }

  /** What is wrong with steps, as far as can be told before any of them runs. */
  faults(planned: readonly Call[]) {
    const steps = planned.flatMap(spread);
    const { stuck } = inOrder(steps);
    const faults = steps.flatMap((step) => {
      const references = referencesIn(step.arguments);
      const missing = references.find((ref) => !steps.some(({ id }) => id === ref));
      if (missing !== undefined) return [`${step.id} refers to ${missing}, which is not a step`];
      if (stuck.includes(step)) return [`${step.id} waits for a cycle of steps`];
      const isSpread = step.operation !== COMPOSITE || step.gathers === true;
      if (references.length > 0 && isSpread && this.find(step.operation)) return [];
      const invocation = this.invocation(
        step.operation,
        mapReferences(step.arguments, () => null),
      );
      return 'error' in invocation ? [`${step.id}: ${invocation.error}`] : [];
    });
    return [...planned.flatMap(compositeFaults), ...repeatedIds(steps), ...faults];
  }

  consultation(invocation: Invocation) {
    return 'error' in invocation
      ? undefined
      : this.find(invocation.operation)?.consult?.(invocation.args, this.context);
  }

  /** All that can change the record. */
  request(invocation: Invocation) {
    if ('error' in invocation) return invocation;
    const version = this.find(invocation.operation)?.version(invocation.args, this.context);
    return { ...invocation, version, frames: this.context.frames.map(({ digest }) => digest) };
  }

  async run(invocation: Invocation, node: string): Promise<OperationResult<unknown>> {
    const operation = this.find(invocation.operation);
    if ('error' in invocation || !operation)
      return { record: { error: 'error' in invocation ? invocation.error : '' } };
    const { args, space, reply } = invocation;
    return operation.run(args, { ...this.context, space, report: this.reporter(node) }, reply);
  }

  /** The operation, if `record` is one that it made and not an error. */
  maker(operation: string, record: unknown) {
    return errorIn(record) === undefined ? this.find(operation) : undefined;
  }
}

export const definitionOf = remembered(({ name, description, args, record }: Operation): Definition => {
  const fields = ({ properties = {}, required = [] }: JsonSchema) =>
    Object.entries(properties)
      .filter(([, field]) => !field.unlisted)
      .map(([name, field]) => ({
        name,
        type: shapeOf(field) + (required.includes(name) ? '' : ', optional'),
        description: field.description ?? '',
      }));
  return { name, description, arguments: fields(jsonSchemaOf(args)), record: fields(jsonSchemaOf(record)) };
});
