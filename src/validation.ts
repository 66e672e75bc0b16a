import * as z from 'zod';
import { inputError } from './errors';
import type { JsonSchema } from './json-schema';

/** The first few faults, each with its path, on one line. */
export function describeIssues({ issues }: z.ZodError, most = 5) {
  const shown = issues.slice(0, most).map(({ path, message }) => {
    const fault = message.replace(/^Invalid input: /, '');
    return path.length > 0 ? `${path.join('.')}: ${fault}` : fault;
  });
  return shown.join('; ');
}

/** Parses what a user gave. `what` begins the message. */
export function parseInput<T>(schema: z.ZodType<T>, value: unknown, what: string, remedy: string) {
  const parsed = schema.safeParse(value);
  if (!parsed.success) throw inputError(`${what}: ${describeIssues(parsed.error)}.`, remedy);
  return parsed.data;
}

/** Of what the schema accepts, or with `output`, of what it gives. */
export const jsonSchemaOf = (schema: z.ZodType, io: 'input' | 'output' = 'input') =>
  z.toJSONSchema(schema, { io, unrepresentable: 'any' }) as JsonSchema;
