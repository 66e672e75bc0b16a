import { resolve } from 'node:path';
import * as z from 'zod';
import { inputError } from '../../errors';
import { letter } from '../../text';
import { folded, numberIn } from '../scoring';
import { overRows } from './averages';
import { statedChoice } from './extraction';
import { defineBenchmark, type Key } from './layout';
import { choicesIn, ChoiceColumns, Paths, Text } from './row';

/** A number as spreadsheets write it: "2,5", "1,234.5" and "1 234,5" too. */
function numberOf(answer: string, place: string) {
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(answer)) {
    const readings = ['', '.'].map((sign) => answer.replace(',', sign));
    throw inputError(`${place}: the answer ${answer} could be ${readings.join(' or ')}.`, 'Write one of those.');
  }
  // One dot alone is a decimal point.
  const [, mark] = /^[+-]?[1-9]\d{0,2}([,.'\s])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?$/.exec(answer) ?? [];
  return numberIn(answer) ?? numberIn((mark ? answer.replaceAll(mark, '') : answer).replace(',', '.'));
}

/** The letter of the choice that an answer names: by its letter, its text, or both. */
function letterOf(answer: string, choices: readonly string[], place: string) {
  const plain = (text: string) => String(numberIn(text.replace(',', '.')) ?? folded(text));
  const [, initial, rest = ''] = /^\(?([a-z])(?:[).:]\s*|\s+|$)(.*)$/is.exec(answer) ?? [];
  const byLetter = choices.findIndex(
    (text, index) => letter(index) === initial?.toUpperCase() && ['', plain(text)].includes(plain(rest)),
  );
  const index = byLetter >= 0 ? byLetter : choices.findIndex((text) => plain(text) === plain(answer));
  if (index >= 0) return letter(index);
  throw inputError(`${place}: the answer "${answer}" is none of its choices.`, "Give a choice's letter or its text.");
}

/** What a spreadsheet or a script leaves where a calculation failed. */
const NO_VALUE = /^(#N\/A|#[A-Z/0]+[!?]|NaN|nan|-?inf|-?Infinity)$/;

function truthOf(answer: string | undefined, choices: readonly string[], place: string): Pick<Key, 'truth' | 'metric'> {
  if (!answer) return { truth: null, metric: 'exact' };
  if (choices.length > 0) return { truth: letterOf(answer, choices, place), metric: 'exact' };
  if (NO_VALUE.test(answer))
    throw inputError(
      `${place}: the answer is ${answer}.`,
      'Correct it, or empty the cell to leave the question unscored.',
    );
  const number = numberOf(
    answer.replace(/[！-～]/g, (wide) => wide.normalize('NFKC')),
    place,
  );
  return number === undefined ? { truth: answer, metric: 'exact' } : { truth: String(number), metric: 'relative' };
}

export const ownTable = defineBenchmark({
  name: 'table',
  title: 'a custom table',
  headings: {},
  files: [],
  aliases: { options: 'choices', ground_truth: 'answer', video: 'media', image: 'media', images: 'media' },
  Keyed: z.object({ id: Text.optional(), task: Text.optional(), answer: Text.optional(), ...ChoiceColumns.shape }),
  Asked: z.object({ media: Paths, question: Text.pipe(z.string().min(1, 'it is empty')), scene: Text.optional() }),
  key(row, { index, place }) {
    const choices = choicesIn(row);
    if (choices.length === 1) {
      throw inputError(`${place} has one choice.`, 'Put a bar between choices, as in "left | right".');
    }
    return {
      id: row.id || String(index + 1),
      task: row.task || 'all',
      choices,
      ...truthOf(row.answer, choices, place),
    };
  },
  ask({ media, question, scene }, { mediaFolder }) {
    const paths = media.map((path) => path.replaceAll('\\', '/'));
    return { scene: scene || (paths[0] ?? ''), text: question, media: paths.map((path) => resolve(mediaFolder, path)) };
  },
  extract: (reply, { choices }) => (choices.length > 0 ? statedChoice(reply, choices) : reply.trim() || null),
  summarize: overRows,
});
