// What a template's names mean, worked out from the schema of its role's inputs.
import { alternatives, type JsonSchema } from '../json-schema';
import { analyze, faultOf, type TemplateFault } from './template';

const ANYTHING: JsonSchema = {};
const itemsOf = (schema: JsonSchema) => alternatives(schema).find(({ items }) => items)?.items ?? ANYTHING;

/** The named fields of a value, or undefined if it may have any. */
export function fieldsOf(schema: JsonSchema): Record<string, JsonSchema> | undefined {
  const fields: Record<string, JsonSchema> = {};
  for (const { type, properties, items = ANYTHING } of alternatives(schema)) {
    if (type === undefined || (type === 'object' && !properties)) return undefined;
    if (type === 'array') Object.assign(fields, { first: items, last: items });
    if (type === 'array' || type === 'string') fields.size = { type: 'integer' };
    Object.assign(fields, properties);
  }
  return fields;
}

function step(schema: JsonSchema | undefined, segment: unknown) {
  if (!schema) return undefined;
  if (typeof segment === 'number') return itemsOf(schema);
  const fields = fieldsOf(schema);
  if (!fields || typeof segment !== 'string') return ANYTHING;
  return Object.hasOwn(fields, segment) ? fields[segment] : undefined;
}

/** The names in force at `offset`: the role's inputs, and what the template has bound so far. */
export function scopeAt(text: string, offset: number, inputs: JsonSchema): JsonSchema {
  const properties: Record<string, JsonSchema> = { ...inputs.properties };
  const scope = { type: 'object', properties };
  const bindings = /\b(for|tablerow|assign|capture|increment|decrement)\s+([\w-]+)(?:\s+in\s+([\w.]+))?/g;
  for (const [tag] of text.slice(0, offset).matchAll(/\{%[^%]*/g)) {
    for (const [, , name = '', list] of tag.matchAll(bindings)) {
      properties[name] = list ? itemsOf(schemaAt(scope, list.split('.')) ?? ANYTHING) : ANYTHING;
      if (list) properties.forloop = ANYTHING;
    }
  }
  return scope;
}

export const schemaAt = (scope: JsonSchema, path: readonly unknown[]) =>
  path.reduce<JsonSchema | undefined>(step, scope);

/** Broken syntax and unknown names, found without rendering, so before anything is spent. */
export function faultsIn(text: string, inputs: JsonSchema): TemplateFault[] {
  if (!text.trim()) return [{ message: 'the template is empty', start: 0, end: text.length }];
  let analysis;
  try {
    analysis = analyze(text);
  } catch (error) {
    const fault = faultOf(error);
    return unclosedAround(text, fault) ?? [fault];
  }
  const lineStarts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  const faults = Object.values(analysis.variables)
    .flat()
    .flatMap((variable) => {
      const start = (lineStarts[variable.location.row - 1] ?? 0) + variable.location.col - 1;
      const scope = scopeAt(text, start, inputs);
      const path = variable.segments;
      const unknown = path.findIndex((_, index) => !schemaAt(scope, path.slice(0, index + 1)));
      if (unknown < 0) return [];
      const known = Object.keys(fieldsOf(schemaAt(scope, path.slice(0, unknown)) ?? ANYTHING) ?? {});
      const name = variable.toString();
      const hint = known.length > 0 ? ` (known here: ${known.join(', ')})` : '';
      return [{ message: `unknown variable "${name}"${hint}`, start, end: start + name.length }];
    });
  faults.sort((a, b) => a.start - b.start);
  return unclosedAround(text, faults[0]) ?? faults;
}

/** Liquid reads an unclosed `{{` as far as the next `}}`, and takes every word between them for a variable. */
function unclosedAround(text: string, fault: TemplateFault | undefined) {
  const start = fault ? text.lastIndexOf('{{', fault.start - 2) : -1;
  const [close, next] = [text.indexOf('}}', start), text.indexOf('{{', start + 2)];
  if (start < 0 || next < 0 || next > close) return undefined;
  return [{ message: 'this "{{" is not closed', start, end: start + 2 }];
}
