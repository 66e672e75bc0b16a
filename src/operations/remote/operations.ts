// A tool server's tools as operations.
import * as z from 'zod';
import { cancelled, inputError, messageOf } from '../../errors';
import { brief } from '../../text';
import { describeIssues } from '../../validation';
import { objectDetection } from '../detection/operation';
import { framesIn, type Operation, type OperationContext } from '../operation';
import { TRANSFER, type Catalogue } from './catalogue';
import type { ToolServer } from './server';

type Tool = Catalogue['tools'][number];

const Fields = z.looseObject({
  properties: z.record(z.string(), z.unknown()).default({}),
  required: z.array(z.string()).default([]),
});
const FrameIds = z.object({ frame_ids: z.array(z.int()) });
const AnyRecord = z.record(z.string(), z.unknown());

/** A tool that is named like one of `own` takes its place, and keeps its schemas. Any other joins them. */
export function withRemoteTools(
  own: readonly Operation[],
  catalogue: Catalogue,
  server: ToolServer | undefined,
): Operation[] {
  const offered =
    catalogue.unreachable === undefined ? catalogue.tools : [{ name: objectDetection.name, inputSchema: {} }];
  const operations = new Map(own.map((operation) => [operation.name, operation]));
  for (const tool of offered.filter(({ name }) => !Object.values(TRANSFER).includes(name))) {
    const shape = operations.get(tool.name) ?? shapeOf(tool);
    operations.set(tool.name, {
      ...shape,
      consult: undefined,
      version: () => ({ server: catalogue.name, version: catalogue.version }),
      async run(args, context) {
        const outcome = await attempt(tool, shape, AnyRecord.parse(args), context, catalogue, server);
        if (context.signal?.aborted) throw cancelled();
        // Whatever went wrong may be mended on the server, so it is never kept as the result.
        return 'error' in outcome ? { record: outcome, setback: outcome.error } : outcome;
      },
    });
  }
  return [...operations.values()];
}

function shapeOf({ name, description = '', inputSchema, outputSchema }: Tool): Omit<Operation, 'version' | 'run'> {
  const { properties, required, ...rest } = Fields.parse(inputSchema);
  const planned = Object.fromEntries(Object.entries(properties).filter(([field]) => field !== 'frames'));
  try {
    return {
      name,
      description,
      args: z.fromJSONSchema({
        ...rest,
        properties: planned,
        required: required.filter((field) => field !== 'frames'),
      } as never),
      record: outputSchema ? z.fromJSONSchema(outputSchema) : AnyRecord,
      framesToRead: (record) => FrameIds.safeParse(record).data?.frame_ids ?? [],
      summarize: (record) => brief(JSON.stringify(record), 80),
    };
  } catch (error) {
    throw inputError(
      `The schema of the tool ${name} cannot be used: ${messageOf(error)}.`,
      'Simplify it on the server.',
    );
  }
}

async function attempt(
  tool: Tool,
  shape: Omit<Operation, 'version' | 'run'>,
  args: object,
  context: OperationContext,
  recorded: Catalogue,
  server: ToolServer | undefined,
) {
  if (recorded.unreachable !== undefined)
    return { error: `The tool server did not answer (${recorded.unreachable}). Start it, and rerun.` };
  if (!server)
    return {
      error: `${tool.name} is a tool of the server "${recorded.name}". Give its address (--tools, or the retac.tools setting), and rerun.`,
    };
  let reply;
  try {
    const { name, version } = await server.catalogue(context.signal);
    if (name !== recorded.name || version !== recorded.version) {
      return {
        error: `The tool server is now ${name} ${version}, not ${recorded.name} ${recorded.version}. Rerun to use it for every step.`,
      };
    }
    const ids = FrameIds.safeParse(args).data?.frame_ids;
    const frames = framesIn(context, ids);
    reply = await server.call(tool.name, args, 'frames' in Fields.parse(tool.inputSchema).properties, {
      ...context,
      frames,
    });
  } catch (error) {
    return { error: `The tool server failed at ${tool.name} (${server.describe(error)}). Check it, and rerun.` };
  }
  const parsed = shape.record.safeParse(reply);
  if (!parsed.success)
    return {
      error: `The record from the server's ${tool.name} is malformed: ${describeIssues(parsed.error, 3)}. Fix the tool, and rerun.`,
    };
  return { record: shape.normalize?.(parsed.data) ?? parsed.data };
}
