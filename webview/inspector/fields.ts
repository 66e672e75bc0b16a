// Which control a field gets, and how its text and its value map to each other.
import { allowsNull, alternatives, type JsonSchema } from '../../src/json-schema';
import { json } from '../../src/json';
import { words } from '../names';

export type Control = 'group' | 'list' | 'choice' | 'flag' | 'words' | 'text' | 'source' | 'json';

const isNumeric = ({ type }: JsonSchema) => type === 'number' || type === 'integer';
const isScalar = (schema: JsonSchema) => isNumeric(schema) || schema.type === 'string';
export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const itemOf = (schema: JsonSchema): JsonSchema => {
  const [list] = alternatives(schema);
  return list?.prefixItems?.[0] ?? list?.items ?? {};
};

export function controlFor(schema: JsonSchema): Control {
  const options = alternatives(schema);
  const [only] = options;
  if (options.length === 1 && only) {
    if (only.contentMediaType) return 'source';
    if (only.enum) return 'choice';
    if (only.type === 'boolean') return 'flag';
    if (only.properties) return 'group';
    if (only.type === 'array' && controlFor(itemOf(only)) === 'group') return 'list';
    if (only.type === 'array' && alternatives(itemOf(only)).every(isScalar)) return 'words';
  }
  return options.length > 0 && options.every(isScalar) ? 'text' : 'json';
}

export function textOf(value: unknown, control: Control): string {
  if (value === null || value === undefined) return '';
  if (typeof value === 'string') return value;
  if (control === 'words' && Array.isArray(value)) return value.join(', ');
  return json(value);
}

/** A list's item on one line. Text speaks for itself; a number or a flag needs its name. */
export function gistOf(item: unknown) {
  const parts = Object.entries(isRecord(item) ? item : {}).flatMap(([name, part]) => {
    if (typeof part === 'number') return `${words(name)} ${part}`;
    return typeof part === 'string' ? part : part === true ? words(name) : [];
  });
  return parts.join(' · ');
}

/** Text that makes no value of the field's type is passed on as it is, for the node's schema to refuse in its words. */
export function valueOf(text: string, schema: JsonSchema): unknown {
  const control = controlFor(schema);
  const options = alternatives(schema);
  if (text.trim() === '') {
    if (allowsNull(schema)) return null;
    return control === 'words' ? [] : options.some(({ type }) => type === 'string') ? text : null;
  }
  if (control === 'words') {
    const parts = text.split(',').map((part) => part.trim());
    return parts.filter(Boolean).map((part) => valueOf(part, itemOf(schema)));
  }
  if (control === 'text') return options.some(isNumeric) && Number.isFinite(Number(text)) ? Number(text) : text;
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** What a new item or group starts as. */
export function blankOf(schema: JsonSchema): unknown {
  const [first = {}] = alternatives(schema);
  if (first.enum) return first.enum[0];
  if (first.properties) {
    const fields = Object.entries(first.properties);
    return Object.fromEntries(fields.map(([name, field]) => [name, allowsNull(field) ? null : blankOf(field)]));
  }
  if (first.type === 'array') return first.prefixItems?.map(blankOf) ?? [];
  return isNumeric(first) ? 0 : { string: '', boolean: false, object: {} }[String(first.type)];
}
