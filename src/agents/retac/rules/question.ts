// The questions of first appearance that the rules know, and what all their questions share.
import { unique } from '../../../lists';
import type { Asked } from '../../task';
import type { Evidence } from '../schemas';
import { namesIn, plain } from './wording';

export interface AppearanceQuestion {
  /** Whether it asks for the whole order, or only for the first. */
  wants: 'order' | 'first';
  objects: string[];
  /** The objects that each choice names, in its order. */
  choices: { letter: string; objects: string[] }[];
  /** The letter of a choice such as "at the same time". */
  together: string | undefined;
}

const APPEARS = String.raw`(?:appears?|shows? up|comes? into view|(?:is|are) (?:seen|shown|visible)|do (?:you|we) see)`;
const WHERE = String.raw`(?: in (?:the|this) (?:video|clip|frames|images))?`;

const FIRST = [
  new RegExp(String.raw`^(?:which|what)(?: of)?(.*?) (?:${APPEARS} (?:first|earliest)|first ${APPEARS})${WHERE}(.*)$`),
  new RegExp(String.raw`^(?:does|do) (.+ or .+?) appear first${WHERE}()$`),
];
const ORDER = [
  new RegExp(String.raw`(?:appearance order|order of (?:first )?appearance)(?: of)?(.*?)${WHERE}(:.*|)$`),
  new RegExp(String.raw`^in (?:what|which) order do(.*?) (?:first )?${APPEARS}${WHERE}(.*)$`),
];

const TOGETHER = /\b(same (time|frame)|simultaneous(ly)?|together)\b/i;
/** A detector would look for these words as it does for any others, and might well draw a box. */
const NO_OBJECT = /^(none|neither|both|all|they|it|cannot|can['’]t|unknown|unclear|not|no)\b/i;

export function parseQuestion({ question, choices: lettered }: Asked): AppearanceQuestion | undefined {
  const text = plain(question);
  const match = (patterns: RegExp[]) => patterns.map((pattern) => pattern.exec(text)).find(Boolean);
  const order = match(ORDER);
  const found = order ?? match(FIRST);
  if (!found) return undefined;

  const [before, after] = [namesIn(found[1] ?? ''), namesIn(found[2] ?? '')];
  // "What colour is the chair that appears first?" is not about the order of its choices.
  if (before.length === 1 || after.length === 1 || (before.length > 0 && after.length > 0)) return undefined;
  const together = lettered.find(({ text }) => TOGETHER.test(text))?.letter;
  const naming = lettered.filter(({ text }) => !TOGETHER.test(text) && !NO_OBJECT.test(text));
  if (naming.length === 0 && lettered.length > 0) return undefined;
  const choices = naming.map(({ letter, text }) => ({ letter, objects: namesIn(text) }));
  const named = [...before, ...after];
  // A first appearance is sought among the choices, which may word the objects otherwise than the question.
  const sought = choices.length > 0 ? choices.flatMap((choice) => choice.objects) : named;
  const objects = unique([...named.filter((name) => sought.includes(name)), ...sought]);
  const fits = choices.every((choice) => choice.objects.length === (order ? objects.length : 1));
  return fits && objects.length >= 2 ? { wants: order ? 'order' : 'first', objects, choices, together } : undefined;
}

export const DETECTION = 'object_detection';

/** The user's word if there is one, or else all of it. */
export const trusted = (evidence: Evidence[]) =>
  evidence.some(({ by_user }) => by_user) ? evidence.filter(({ by_user }) => by_user) : evidence;

export const requirementId = (index: number) => `r${index + 1}`;
export const requirementFor = (object: string) => `When the ${object} first appears`;
export const objectOf = (description: string) => /^When the (.+) first appears$/.exec(description)?.[1];
