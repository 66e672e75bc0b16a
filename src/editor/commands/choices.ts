// Choices as people type or paste them on one line.
import { letter } from '../../text';

/** "Which? A. bed B. tv", as benchmarks print it: the text before the choices, and the choices. */
export function splitLettered(text: string) {
  const parts: string[] = [];
  let rest = text;
  for (let index = 0; index < 26; index++) {
    const mark = new RegExp(String.raw`(?:^|\s)\(?${letter(index)}[.)]\s`).exec(rest);
    if (!mark) break;
    parts.push(rest.slice(0, mark.index));
    rest = rest.slice(mark.index + mark[0].length);
  }
  const [before = '', ...choices] = [...parts, rest].map((part) => part.trim());
  if (choices.length < 2) return undefined;
  return {
    before: before.replace(/\s*(Options|Choices):$/i, ''),
    choices: choices.map((one) => one.replace(/[,;]$/, '')),
  };
}

/** Semicolons outrank commas, so that a choice can be a list. */
export function splitChoices(text: string) {
  const lettered = splitLettered(text);
  if (lettered?.before === '') return lettered.choices;
  return text
    .split(text.includes(';') ? ';' : ',')
    .map((choice) => choice.trim())
    .filter(Boolean);
}
