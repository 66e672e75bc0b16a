// What the spatial operations share: a space for their numbers, rounding, refusals, and the paper's narrower records.
import * as z from 'zod';
import type { Cloud } from '../../geometry/cloud';
import { GIVEN, Space, type Units, type Vec3 } from '../../geometry/space';
import { negate, norm, normalize } from '../../geometry/vectors';
import type { Shape } from '../../graph/figures';
import type { Operation, OperationContext } from '../operation';
import { loadCloud } from '../reconstruction/load-cloud';
import { Reference } from '../steps';
import { jsonSchemaOf } from '../../validation';

/** Raise it when any of these operations gives another record. */
const VERSION = 1;

class Refusal extends Error {}

/** Ends the operation with an error record, which the checks see. */
export function refuse(reason: string): never {
  throw new Refusal(reason);
}

export interface Surroundings extends Pick<OperationContext, 'frames'> {
  space: Space;
  isPaper: boolean;
  cloud: () => Promise<Cloud | undefined>;
}

export const upIn = ({ gravity }: Space) => (gravity ? normalize(negate(gravity)) : undefined);

export function upOf(given: Vec3 | undefined, space: Space) {
  const up =
    given ?? upIn(space) ?? refuse('Gravity is unknown here. Give `up`, which is [0, -1, 0] for a level first camera.');
  return norm(up) > 0 ? normalize(up) : refuse('`up` has no length.');
}

/** An argument that the catalogue shows as `shown`, since its whole shape would fill every planner's prompt. */
export function shownAs<T extends z.ZodType>(shown: z.ZodType, schema: T) {
  const { type, anyOf, properties, required, items } = jsonSchemaOf(shown);
  return z.unknown().pipe(schema).meta({ type, anyOf, properties, required, items });
}
const NoId = z.unknown().refine((given) => typeof given !== 'string', 'expected a reference, such as {"ref": "s1"}');
export const byReference = <T extends z.ZodType>(schema: T) => shownAs(Reference, NoId.pipe(schema));

const Common = z.object({
  coordinate_frame: Space.shape.coordinate_frame.meta({ unlisted: true }),
  units: Space.shape.units.describe(''),
  gravity: Space.shape.gravity.meta({ unlisted: true }),
  cloud: Space.shape.cloud.meta({ unlisted: true }),
  camera_doubt: Space.shape.camera_doubt.meta({ unlisted: true, readOnly: true }),
});

/** Millimetres, where there are metres: records go into prompts, where more digits only cost tokens. */
export const rounded = (record: unknown, digits = 3): unknown =>
  JSON.parse(
    JSON.stringify(record, (_, value: unknown) => (typeof value === 'number' ? Number(value.toFixed(digits)) : value)),
  );

type Rec<Fields extends z.ZodRawShape> = z.infer<z.ZodObject<Fields>>;

interface Definition<Args extends z.ZodRawShape, Fields extends z.ZodRawShape> {
  name: string;
  description: string;
  args: Args;
  fields: Fields;
  /** What the paper's operation has in place of our fields: a narrower schema, or null for none. */
  paper?: { [Field in keyof Fields]?: z.ZodType | null };
  consult?: Operation<Rec<Args>>['consult'];
  /** It reads the frames' times, which their digests do not hold. */
  isTimed?: boolean;
  /** May give a space of its own. */
  measure(
    args: Rec<Args>,
    surroundings: Surroundings,
    reply: unknown,
  ): (Rec<Fields> & Partial<Space>) | Promise<Rec<Fields> & Partial<Space>>;
  summarize(record: Rec<Fields> & { units: Units }): string;
  shapes(record: Rec<Fields> & Space): Shape[];
  /** The objects that it is about, and the frames that show them best. */
  about?(record: Rec<Fields>): { objects?: string[] | undefined; frames?: number[] | undefined };
  normalize?(record: Rec<Fields>): Partial<Rec<Fields>>;
}

export const spatial =
  <Args extends z.ZodRawShape, Fields extends z.ZodRawShape>(definition: Definition<Args, Fields>) =>
  (isPaper: boolean): Operation => {
    const narrowed: Record<string, z.core.$ZodType | null | undefined> = {
      ...definition.fields,
      ...(isPaper && definition.paper),
    };
    const fields = Object.entries(narrowed).flatMap(([name, field]) => (field ? [[name, field] as const] : []));
    const record = z.object({ ...Object.fromEntries(fields), ...Common.shape });
    const operation: Operation<Rec<Args>, Rec<Fields> & Space> = {
      name: definition.name,
      description: definition.description,
      args: z.strictObject(definition.args),
      record: record as z.ZodType as z.ZodType<Rec<Fields> & Space>,
      instant: true,
      version: (_, { frames }) => ({
        version: VERSION,
        isPaper,
        ...(definition.isTimed && { times: frames.map(({ time }) => time) }),
      }),
      consult: definition.consult,
      async run(args, context, reply) {
        const { space = GIVEN, frames } = context;
        const cloud = async () => (space.cloud === undefined ? undefined : loadCloud(space.cloud, context));
        try {
          const measured = await definition.measure(args, { space, frames, isPaper, cloud }, reply);
          const exact = { ...space, ...measured };
          const parsed = record.safeParse({ ...(rounded(exact) as object), gravity: exact.gravity });
          if (!parsed.success) refuse('These numbers are too large to compute with.');
          return { record: JSON.parse(JSON.stringify(parsed.data)) as never };
        } catch (error) {
          if (error instanceof Refusal) return { record: { error: error.message } as never };
          throw error;
        }
      },
      framesToRead: (made) => definition.about?.(made).frames?.toSorted((a, b) => a - b) ?? [],
      summarize: (made) => definition.summarize(made),
      draw: (made) => ({
        figure: { ...Space.parse(made), shapes: definition.shapes(made) },
        ...definition.about?.(made),
      }),
      normalize: (made) => ({ ...made, ...definition.normalize?.(made) }),
    };
    return operation;
  };
