import * as z from 'zod';
import { inputError } from './errors';
import type { JsonSchema } from './json-schema';
import { remembered } from './remembered';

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

const converting = (io: 'input' | 'output') =>
  remembered((schema: z.ZodType) => z.toJSONSchema(schema, { io, unrepresentable: 'any' }) as JsonSchema);
const converters = { input: converting('input'), output: converting('output') };

/** Of what the schema accepts, or with `output`, of what it gives. The result is shared: copy it to change it. */
export const jsonSchemaOf = (schema: z.ZodType, io: 'input' | 'output' = 'input') => converters[io](schema);
