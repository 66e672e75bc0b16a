// What can be written at a place in a template, and what a word there means. It knows no editor.
import { alternatives, shapeOf, type JsonSchema } from '../../json-schema';
import { FILTERS, TAGS } from '../../prompts/template';
import { fieldsOf, schemaAt, scopeAt } from '../../prompts/variables';

interface Term {
  kind: 'variable' | 'filter' | 'tag';
  name: string;
  /** A variable's type, or how a filter or a tag is written. */
  shape: string;
  meaning: string | undefined;
}

const FILTER_HELP: Record<string, [usage: string, meaning: string]> = {
  json: ['value | json', 'The value as JSON. `json: 2` indents it.'],
  default: ['value | default: "none"', 'The fallback, if the value is null, false or empty.'],
  join: ['list | join: ", "', 'The items as one text.'],
  map: ['list | map: "id"', 'One field of each item.'],
  where: ['list | where: "status", "UNRESOLVED"', 'The items whose field has that value.'],
  reject: ['list | reject: "status", "SUPPORTED"', 'The items whose field does not have that value.'],
  sort: ['list | sort: "id"', 'The items in order of a field.'],
  uniq: ['list | uniq', 'The items without repeats.'],
  reverse: ['list | reverse', 'The items, last first.'],
  size: ['list | size', 'How many items or characters.'],
  first: ['list | first', 'The first item.'],
  last: ['list | last', 'The last item.'],
  round: ['number | round: 2', 'To that many decimals.'],
  truncate: ['text | truncate: 200', 'Cut to that many characters.'],
  replace: ['text | replace: "a", "b"', 'With every "a" made "b".'],
  upcase: ['text | upcase', 'In capitals.'],
  downcase: ['text | downcase', 'In small letters.'],
};

const CLOSING_TAGS = [
  'else',
  'elsif',
  'when',
  'endif',
  'endfor',
  'endunless',
  'endcase',
  'endcapture',
  'endcomment',
  'endraw',
];

/** Those with help come first. */
const filters = [...new Set([...Object.keys(FILTER_HELP), ...FILTERS])].map((name): Term => {
  const [shape, meaning] = FILTER_HELP[name] ?? [`value | ${name}`, 'A standard Liquid filter.'];
  return { kind: 'filter', name, shape, meaning };
});

const tags = [...TAGS.filter((name) => /^\w+$/.test(name)), ...CLOSING_TAGS].map((name): Term => ({
  kind: 'tag',
  name,
  shape: `{% ${name} %}`,
  meaning: undefined,
}));

/** What is written of the open tag before `offset`, without its strings. Undefined in prose and in a string. */
function codeBefore(text: string, offset: number) {
  const before = text.slice(0, offset);
  const code = before
    .slice(Math.max(0, before.lastIndexOf('{{'), before.lastIndexOf('{%')))
    .replace(/"[^"]*"|'[^']*'/g, ' ');
  return /^\{[{%]/.test(code) && !/[}%]\}|["']/.test(code) ? code : undefined;
}

/** `evidence[0].cl` has the owner `evidence`, 0. */
function ownerIn(code: string) {
  const start = code.split('').findLastIndex((character) => !/[\w.[\]]/.test(character)) + 1;
  const segments = code
    .slice(start)
    .replace(/\[(\d+)\]/g, '.$1')
    .split('.');
  return segments.slice(0, -1).map((segment) => (/^\d+$/.test(segment) ? Number(segment) : segment));
}

/** The terms that the word at `offset` could be. */
export function termsAt(text: string, offset: number, inputs: JsonSchema): Term[] {
  const code = codeBefore(text, offset);
  if (code === undefined) return [];
  if (/^\{%-?\s*\w*$/.test(code)) return tags;
  if (/\|\s*\w*$/.test(code)) return filters;
  // A name that is being bound is the user's to choose.
  if (/^\{%-?\s*(for|assign|capture)\s+\w*$/.test(code)) return [];
  const owner = schemaAt(scopeAt(text, offset, inputs), ownerIn(code));
  return Object.entries((owner && fieldsOf(owner)) ?? {}).map(([name, field]) => ({
    kind: 'variable',
    name,
    shape: shapeOf(field),
    meaning: field.description ?? alternatives(field)[0]?.description,
  }));
}

/** The term that spans `start` to `end`, with a variable's whole path. */
export function termAt(text: string, start: number, end: number, inputs: JsonSchema) {
  const name = text.slice(start, end);
  const term = termsAt(text, end, inputs).find((one) => one.name === name);
  return term && { ...term, path: [...ownerIn(codeBefore(text, end) ?? ''), name] };
}
