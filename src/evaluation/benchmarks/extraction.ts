// How each benchmark's makers find the answer in free text. Where theirs would fall back on "A", these give null.
import { letter } from '../../text';

type Pick = (reply: string) => string | undefined;
const first =
  (pattern: RegExp): Pick =>
  (reply) =>
    pattern.exec(reply)?.[1];
const last =
  (pattern: RegExp): Pick =>
  (reply) =>
    [...reply.matchAll(pattern)].at(-1)?.[1];

/** The first of these that finds a letter. */
const tryInTurn =
  (...picks: Pick[]) =>
  (reply: string) =>
    picks.reduce<string | undefined>((found, pick) => found ?? pick(reply), undefined)?.toUpperCase() ?? null;

/** VSI-Bench and SPBench: the text before the first space, less trailing full stops. */
export function firstWord(reply: string) {
  const word = reply.split(' ', 1)[0] ?? '';
  let end = word.length;
  while (word[end - 1] === '.') end--;
  return word.slice(0, end).trim() || null;
}

export const stiLetter = tryInTurn(
  first(/\(([A-E])\)/i),
  first(/Ans\s*=\s*['"]?([A-E])/i),
  first(/Answer\s*[:=]\s*([A-E])/i),
  first(/Option\s+([A-E])/i),
  first(/\b([A-E])\s*(?:is|was)\s*correct/i),
  first(/\b([A-E])[.)]\s*$/im),
  first(/([A-E])\s*$/),
);

/** Inside backticks if there are any. "A bike" is no answer. */
export function mmsiLetter(reply: string) {
  const quoted = /``([^`]*)``/.exec(reply) ?? /`([^`]*)`/.exec(reply);
  return /\b[A-D]\b(?!\s[a-zA-Z])/.exec(quoted?.[1] ?? reply)?.[0] ?? null;
}

export const mindCubeLetter = tryInTurn(
  last(/([A-E])\./g),
  (reply) => {
    const tagged = /<Answer>([^<]*)/.exec(reply)?.[1] ?? '';
    return last(/(?:[Mm]y|[Tt]he) answer is ([A-E])/g)(tagged) ?? last(/\b([A-E])\b/g)(tagged);
  },
  last(/([A-E])(?:$|\s)/g),
  last(/[*"]([A-E])[*"]/g),
  last(/(?:\bAnswer:?\s*|answer is )([A-E])\b/g),
  last(/\b([A-E])\b/g),
);

export const omniSpatialLetter = tryInTurn(last(/Answer\s*:\s*([A-D])\b/gi), first(/^\s*([A-D])\b/));

/** `\b` would find a C in "Côté". A letter that touches Chinese or Japanese does stand alone. */
const IN_WORD = '[\\w\\p{Script=Latin}\\p{M}]';

/**
 * The choice that a reply ends on, by its letter or else its text. CV-Bench's makers take a reply's first character,
 * which fails on any sentence; its published figures for chat models come from a reading like this one.
 */
export function statedChoice(reply: string, choices: readonly string[]) {
  const letters = choices.length > 0 ? choices.map((_, index) => letter(index)).join('') : 'A-F';
  const parts = reply.split(/answer is|(?:answer|conclusion)\**:/i);
  if (parts.length === 1 && /\bneither\b/i.test(reply)) return null;
  const alone = new RegExp(`(?<!${IN_WORD})[${letters}](?!${IN_WORD})`, 'u');
  const named =
    alone.exec(parts.at(-1) ?? '') ??
    alone.exec(reply) ??
    /^[^\w\p{L}]*([a-z])[^\w\p{L}\p{M}]*$/u.exec(reply)?.slice(1);
  if (named?.[0]) return named[0].toUpperCase();
  const words = (text: string) =>
    ` ${text
      .normalize()
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, ' ')
      .trim()} `;
  const places = choices.map((text) => words(reply).indexOf(words(text)));
  const earliest = places.indexOf(Math.min(...places.filter((place) => place >= 0)));
  return earliest < 0 ? null : letter(earliest);
}
