// Conditions, watches and the console: comparisons of node paths and literals. Nothing is run as JavaScript.
import { Liquid } from 'liquidjs';
import { inputError } from '../../errors';
import { isContainer } from '../../json';
import { brief } from '../../text';
import type { Found, Outlook } from './outlook';

const MAX_LENGTH = 2000;
const liquid = new Liquid({ jsTruthy: true });

const PATH = /[\p{L}_](?:[\p{L}\p{N}_/@.-]|\[\d+\])*/u;
const TOKEN = new RegExp(
  `"(?:[^"\\\\]|\\\\.)*"|'[^']*'|-?\\d+(?:\\.\\d+)?|${PATH.source}|[=!]==?|[<>]=?|&&|\\|\\||\\S`,
  'gu',
);
const SPELLINGS = new Map(Object.entries({ '&&': 'and', '||': 'or', '!': 'not', '===': '==', '!==': '!=' }));
const KINDS = Object.entries({
  joint: /^(and|or)$/,
  not: /^not$/,
  comparison: /^([=!]=|[<>]=?|contains)$/,
  literal: /^(["'].*["']|-?\d.*|true|false|null)$/s,
  path: /^[\p{L}_]/u,
});
// Liquid passes over what it cannot read, so the shape is checked here.
const TERM = '(not )?(literal|path)( comparison (literal|path))?';
const GRAMMAR = new RegExp(`^${TERM}( joint ${TERM})*$`);

const kindOf = (token: string) => KINDS.find(([, pattern]) => pattern.test(token))?.[0] ?? 'unknown';

function split(tokens: readonly string[], joint: string) {
  const parts: string[][] = [[]];
  for (const token of tokens) {
    if (token === joint) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts;
}

function valueOf([first, ...rest]: readonly string[], outlook: Outlook): unknown {
  if (first === 'not') return !valueOf(rest, outlook);
  const values: unknown[] = [];
  const text = [first ?? '', ...rest].map((token) =>
    kindOf(token) === 'path' ? `values[${values.push(outlook.find(token).value) - 1}]` : token,
  );
  return liquid.evalValueSync(text.join(' '), { values });
}

/** Throws if `text` is malformed. What it gives throws if a path names nothing. */
export function compile(text: string): (outlook: Outlook) => Found {
  if (text.length > MAX_LENGTH) throw inputError('That expression is too long.', `Keep to ${MAX_LENGTH} characters.`);
  const tokens = (text.match(TOKEN) ?? []).map((token) => SPELLINGS.get(token) ?? token);
  const shape = tokens.map(kindOf).join(' ');
  if (!GRAMMAR.test(shape)) {
    throw inputError(
      `Cannot read the expression: ${brief(text, 80)}.`,
      'Compare node paths and values with ==, !=, <, <=, >, >= or contains, joined by and, or and not.',
    );
  }
  return (outlook) => {
    if (shape === 'path') return outlook.find(text.trim());
    // Joined here, so that `round > 0 and recovery.action == "REPLAN"` does not look for a recovery in round 0.
    const value = shape.includes('joint')
      ? split(tokens, 'or').some((all) => split(all, 'and').every((term) => valueOf(term, outlook)))
      : valueOf(tokens, outlook);
    return { value: value ?? null, expression: text };
  };
}

/** The two sides of `path = value`. */
export function assignmentIn(text: string) {
  const [, path, value] = new RegExp(`^\\s*(${PATH.source})\\s*=(?!=)(.*)$`, 'su').exec(text) ?? [];
  return path === undefined || value === undefined ? undefined : { path, value };
}

/** What can follow `text`, and where the part that it replaces begins. */
export function completions(text: string, outlook: Outlook) {
  const typed = text.match(TOKEN)?.at(-1) ?? '';
  const word = text.endsWith(typed) && kindOf(typed) !== 'literal' && PATH.test(typed) ? typed : '';
  const stem = word.slice(0, Math.max(0, word.lastIndexOf('.')));
  const names = outlook.names.filter((name) => name.startsWith(stem));
  return {
    start: text.length - word.length,
    paths: [...new Set([...fieldsUnder(stem, outlook), ...names])].filter((path) => path !== stem),
  };
}

function fieldsUnder(stem: string, outlook: Outlook) {
  try {
    const { value } = outlook.find(stem);
    return isContainer(value) ? Object.keys(value).map((field) => `${stem}.${field}`) : [];
  } catch {
    return [];
  }
}
