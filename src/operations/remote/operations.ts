// A tool server's tools as operations.
import * as z from 'zod';
import { cancelled, inputError, messageOf } from '../../errors';
import { brief } from '../../text';
import { describeIssues } from '../../validation';
import { objectDetection } from '../detection/operation';
import { framesIn, type Operation, type OperationContext } from '../operation';
import { CODE_VERSION, reconstructFrames, reconstructGeometry } from '../reconstruction/operation';
import { ReconstructionArgs } from '../reconstruction/record';
import { FrameIds } from '../steps';
import { TRANSFER, type Catalogue } from './catalogue';
import type { ToolServer } from './server';

type Tool = Catalogue['tools'][number];

const Fields = z.looseObject({
  properties: z.record(z.string(), z.unknown()).default({}),
  required: z.array(z.string()).default([]),
});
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
    const isGeometry = tool.name === reconstructGeometry.name;
    operations.set(tool.name, {
      ...shape,
      consult: undefined,
      instant: false,
      version: (_, { settings }) => ({
        server: catalogue.name,
        version: catalogue.version,
        ...(isGeometry && { code: CODE_VERSION, preset: settings.preset }),
      }),
      async run(args, context) {
        async function ask<Reply>(name: string, given: object, reply: z.ZodType<Reply>) {
          const outcome = await attempt(name, reply, given, context, catalogue, server);
          if (context.signal?.aborted) throw cancelled();
          return outcome;
        }
        if (isGeometry) {
          const { toolSource } = await import('./reconstruction');
          return reconstructFrames([toolSource(catalogue, ask)], ReconstructionArgs.parse(args), context);
        }
        const outcome = await ask(tool.name, AnyRecord.parse(args), shape.record);
        // Whatever went wrong may be mended on the server, so it is never kept as the result.
        if ('error' in outcome) return { record: outcome, setback: outcome.error };
        return { record: shape.normalize?.(outcome.record) ?? outcome.record };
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

async function attempt<Reply>(
  tool: string,
  schema: z.ZodType<Reply>,
  args: object,
  context: OperationContext,
  recorded: Catalogue,
  server: ToolServer | undefined,
): Promise<{ record: Reply } | { error: string }> {
  if (recorded.unreachable !== undefined)
    return { error: `The tool server did not answer (${recorded.unreachable}). Start it, and rerun.` };
  if (!server)
    return {
      error: `${tool} is a tool of the server "${recorded.name}". Give its address (--tools, or the retac.tools setting), and rerun.`,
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
    const { inputSchema = {} } = recorded.tools.find((offered) => offered.name === tool) ?? {};
    reply = await server.call(tool, args, 'frames' in Fields.parse(inputSchema).properties, {
      ...context,
      frames,
    });
  } catch (error) {
    return { error: `The tool server failed at ${tool} (${server.describe(error)}). Check it, and rerun.` };
  }
  const parsed = schema.safeParse(reply);
  if (!parsed.success)
    return {
      error: `The record from the server's ${tool} is malformed: ${describeIssues(parsed.error, 3)}. Fix the tool, and rerun.`,
    };
  return { record: parsed.data };
}
