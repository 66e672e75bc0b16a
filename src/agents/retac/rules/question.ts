// The forms of question that the rules know.
import { unique } from '../../../lists';
import type { Asked } from '../../task';

export interface AppearanceQuestion {
  /** Whether it asks for the whole order, or only for the first. */
  wants: 'order' | 'first';
  objects: string[];
  /** The objects that each choice names, in its order. */
  choices: { letter: string; objects: string[] }[];
}

const APPEARS = String.raw`(?:appears?|shows? up|comes? into view|(?:is|are) (?:seen|shown|visible)|do (?:you|we) see)`;
const WHERE = String.raw`(?: in (?:the|this) (?:video|clip|frames|images))?`;
const THINGS = String.raw`(?:(?:the following|these|the|following)\s*)?(?:objects?|items?|things?|categor(?:y|ies)|ones?)?`;

const FIRST = [
  new RegExp(String.raw`^(?:which|what)(?: of)?(.*?) (?:${APPEARS} (?:first|earliest)|first ${APPEARS})${WHERE}(.*)$`),
  new RegExp(String.raw`^(?:does|do) (.+ or .+?) appear first${WHERE}()$`),
];
const ORDER = [
  new RegExp(String.raw`(?:appearance order|order of (?:first )?appearance)(?: of)?(.*?)${WHERE}(:.*|)$`),
  new RegExp(String.raw`^in (?:what|which) order do(.*?) (?:first )?${APPEARS}${WHERE}(.*)$`),
];

const plain = (text: string) =>
  text
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/[?.!\s]+$/, '')
    .trim();

function namesIn(list: string) {
  const names = plain(list)
    .replace(new RegExp(`^${THINGS}$`), '')
    .split(/[,;:?]|->|→|>|\b(?:and|or|then)\b/);
  return names.map((name) => name.replace(/^[\s—–-]*(?:(?:an?|the)\s+)?/, '').trim()).filter(Boolean);
}

export function parseQuestion({ question, choices: lettered }: Asked): AppearanceQuestion | undefined {
  const text = plain(question);
  const match = (patterns: RegExp[]) => patterns.map((pattern) => pattern.exec(text)).find(Boolean);
  const order = match(ORDER);
  const found = order ?? match(FIRST);
  if (!found) return undefined;

  const [before, after] = [namesIn(found[1] ?? ''), namesIn(found[2] ?? '')];
  // "What colour is the chair that appears first?" is not about the order of its choices.
  if (before.length === 1 || after.length === 1 || (before.length > 0 && after.length > 0)) return undefined;
  const choices = lettered.map(({ letter, text }) => ({ letter, objects: namesIn(text) }));
  const named = [...before, ...after];
  // A first appearance is sought among the choices, which may word the objects otherwise than the question.
  const objects = unique(choices.length > 0 ? choices.flatMap((choice) => choice.objects) : named);
  const fits = choices.every((choice) => choice.objects.length === (order ? objects.length : 1));
  return fits && objects.length >= 2 ? { wants: order ? 'order' : 'first', objects, choices } : undefined;
}

export const requirementId = (index: number) => `r${index + 1}`;
export const requirementFor = (object: string) => `When the ${object} first appears`;
export const objectOf = (description: string) => /^When the (.+) first appears$/.exec(description)?.[1];
