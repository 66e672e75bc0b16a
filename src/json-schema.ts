/** The part of JSON Schema that zod writes and that we read. */
export interface JsonSchema {
  type?: string | string[];
  description?: string;
  /** Of text that is source code. */
  contentMediaType?: string;
  /** A name that only its maker can give, which a form leaves out. */
  readOnly?: boolean;
  /** Ours: a record's field that a planner need not know of. */
  unlisted?: boolean;
  enum?: unknown[];
  const?: unknown;
  anyOf?: JsonSchema[];
  oneOf?: JsonSchema[];
  items?: JsonSchema;
  prefixItems?: JsonSchema[];
  properties?: Record<string, JsonSchema>;
  required?: string[];
  additionalProperties?: JsonSchema | boolean;
}

/** The schemas that a value may follow, without null. */
export function alternatives(schema: JsonSchema): JsonSchema[] {
  const options = schema.anyOf ?? schema.oneOf;
  if (options) return options.flatMap(alternatives);
  return [schema.type ?? 'any']
    .flat()
    .filter((type) => type !== 'null')
    .map((type) => (type === 'any' ? schema : { ...schema, type }));
}

export const allowsNull = (schema: JsonSchema): boolean =>
  [schema.type].flat().includes('null') || (schema.anyOf ?? schema.oneOf ?? []).some(allowsNull);

/** A schema as a short type, such as `{id: string, frame_ids?: integer[]}`, for prompts and hovers. */
export function shapeOf(schema: JsonSchema): string {
  const shapes = alternatives(schema).map(plainShape);
  return [...new Set(shapes), ...(allowsNull(schema) ? ['null'] : [])].join(' | ');
}

function plainShape({ type, enum: values, const: constant, items, prefixItems, ...object }: JsonSchema): string {
  if (values ?? constant !== undefined) return (values ?? [constant]).map((value) => JSON.stringify(value)).join(' | ');
  if (prefixItems) return `[${prefixItems.map(shapeOf).join(', ')}]`;
  if (items) return `[${shapeOf(items)}, ...]`;
  const { properties, required = [], additionalProperties: rest } = object;
  if (properties) {
    const fields = Object.entries(properties)
      .filter(([, field]) => !field.unlisted)
      .map(([name, field]) => `${name}${required.includes(name) ? '' : '?'}: ${shapeOf(field)}`);
    return `{${fields.join(', ')}}`;
  }
  if (typeof rest === 'object') return `{<name>: ${shapeOf(rest)}}`;
  return typeof type === 'string' ? type : 'any';
}
