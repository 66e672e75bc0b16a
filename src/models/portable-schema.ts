import { allowsNull, alternatives, type JsonSchema } from '../json-schema';

/**
 * The subset that every endpoint takes: each field required (null stands for none), and no bounds, patterns, formats
 * or tuples. Replies are still validated against the whole schema.
 */
export function portable(schema: JsonSchema, nullable = allowsNull(schema)): JsonSchema {
  const options = [...alternatives(schema).map(plain), ...(nullable ? [{ type: 'null' }] : [])];
  return options.length === 1 && options[0] ? options[0] : { anyOf: options };
}

function plain({
  type,
  enum: values,
  const: constant,
  items,
  prefixItems,
  properties,
  required = [],
}: JsonSchema): JsonSchema {
  if (type === 'array') return { type, items: portable(prefixItems?.[0] ?? items ?? {}) };
  if (properties) {
    const fields = Object.entries(properties).map(([name, field]): [string, JsonSchema] => [
      name,
      portable(field, allowsNull(field) || !required.includes(name)),
    ]);
    return {
      type,
      properties: Object.fromEntries(fields),
      required: Object.keys(properties),
      additionalProperties: false,
    };
  }
  const allowed = constant === undefined ? values : [constant];
  return { ...(type && { type }), ...(allowed && { enum: allowed }) };
}

/** OpenAI's strict mode refuses a value of any type, and an object with free keys. */
export function isClosed({ type, anyOf, items, properties }: JsonSchema): boolean {
  if (anyOf) return anyOf.every(isClosed);
  if (type === 'object') return properties !== undefined && Object.values(properties).every(isClosed);
  return items ? isClosed(items) : type !== undefined;
}
