// The questions that the rules answer by measuring, in VSI-Bench's words and in plain ones.
import pluralize from 'pluralize';
import { BACK_ANGLE } from '../../../geometry/directions';
import type { LengthUnit } from '../../../geometry/lengths';
import { unique } from '../../../lists';
import type { Asked } from '../../task';
import { namesIn, plain, unitIn } from './wording';

export type Dimension = 'longest' | 'length' | 'height';

interface Choice<Value> {
  letter: string;
  value: Value;
}

type Amount = { unit: LengthUnit | undefined; choices: Choice<number>[] } & (
  { form: 'count' | 'room' | 'distance' | 'centres' } | { form: 'size'; dimension: Dimension }
);
/** Of `objects`, the first is what the others are measured from. */
type Comparison = { form: 'closest' | 'farthest'; choices: Choice<string>[] };
/** `objects` are where the observer stands, what they face, and the target. */
type Direction = {
  form: 'direction';
  wording: 'side' | 'direction' | 'quadrant';
  backAngle: number;
  choices: Choice<string>[];
};
export type Measurement = { objects: string[] } & (Amount | Comparison | Direction);

const NAME = String.raw`(?:(?:the|an?|this|that|my) )?([^,:;?()]{1,60}?)`;
const HERE = String.raw`(?: (?:here|in total|(?:in|of) (?:the|this|my) (?:room|video|scene|clip)))*`;
const ROOM = String.raw`(?:the|this|my) (?:room|floor)`;
const WHAT = String.raw`what(?: is|['’]s) the`;
const NEARER = String.raw`(?:the )?(close[rs]t?|neare[rs]t?|f[au]rthe[rs]t?)(?: away)? (?:to|from)`;
const pattern = (source: string) => new RegExp(`^${source}$`);

const UNIT = /,? (?:\((?:measured )?in ([^()]+)\)|(?:measured )?in ((?:square |sq\.? )?\S+))$/;
const CLOSEST_POINTS = /^measuring from the closest points? of each object, /;

const COUNT = [
  pattern(
    String.raw`how many ${NAME}(?:\(s\))?(?: (?:are|is)(?: there| visible)?| (?:do|can) (?:you|i|we) see)?${HERE}`,
  ),
  pattern(String.raw`how many ${NAME} does ${ROOM} have`),
];
const COUNT_THEM = pattern(String.raw`count ${NAME}${HERE}`);
const AREA = pattern(
  String.raw`(?:how (?:big|large) is ${ROOM}|${WHAT} (?:(?:floor )?(?:size|area) of ${ROOM}|(?:floor|room) (?:size|area)))`,
);
const SIZES: [Dimension, RegExp][] = [
  ['longest', pattern(String.raw`${WHAT} (?:length of the )?longest (?:dimension|side)(?: \([^()]*\))? of ${NAME}`)],
  ['longest', pattern(String.raw`(?:how (?:big|large) is|${WHAT} size of) ${NAME}`)],
  ['height', pattern(String.raw`(?:how tall is|${WHAT} height of) ${NAME}`)],
  ['length', pattern(String.raw`(?:how long is|${WHAT} length of) ${NAME}`)],
];
const CENTRES = pattern(String.raw`${WHAT} distance between the cent(?:er|re)s of ${NAME} and ${NAME}`);
const DISTANCE = [
  pattern(String.raw`(?:${WHAT} distance between|how far apart are) ${NAME} and ${NAME}`),
  pattern(String.raw`(?:${WHAT} distance|how far is it) from ${NAME} to ${NAME}`),
  pattern(String.raw`how far(?: away)? is ${NAME}(?: away)? from ${NAME}`),
];
const AMONG = pattern(String.raw`(?:(?:which|what)(?: of)?(.*?) is|is (.+ or .+?)) ${NEARER} ${NAME}(?:[,:?] (.+))?`);
const STANDING = pattern(
  String.raw`(?:(?:if|when) )?(?:(?:i am|i['’]m|i|you are|you) )?stand(?:ing)? (?:by|at|next to|beside|near) ${NAME}` +
    String.raw`,?(?: and)? (?:fac(?:e|ing)|look(?:ing)? (?:at|towards?)) ${NAME}[,.] (.+)`,
);
const TARGET = [
  pattern(String.raw`is ${NAME} (?:to|on) (?:my|your|the) (.+?)(?: of ${NAME})?`),
  pattern(String.raw`(?:where|(?:in )?which (?:way|direction)) is ${NAME}`),
];

/** A detector finds a kind of object. It would draw some box for a relation, a number or the viewer as well. */
const NO_KIND =
  /\d|^(?:i|me|you|us|it|they|here|there|camera|room|floor|video|frame|second|time|object|thing|item)s?$|\b(?:is|are|was|were|do|does|did|can \w+ see|have|has|in|on|at|to|by|from|with|without|near|next|under|above|behind|beside|between|around|and|or|not|that|which|than|the|left|right|(?:near|clos|f[au]rth|bigg|larg|small|tall)(?:er|est)|first|last|other|more|(?:kind|type|sort)s?)\b/;

const firstMatch = (patterns: RegExp[], text: string) => patterns.map((one) => one.exec(text)).find(Boolean);

export function parseMeasurement({ question, choices }: Asked): Measurement | undefined {
  const text = plain(question).replace(CLOSEST_POINTS, '');
  if (text.length > 1000) return undefined;
  const parsed = direction(text, choices) ?? comparison(text, choices) ?? amount(text, choices);
  const { objects = [] } = parsed ?? {};
  const isNamed = objects.every((name) => name && !NO_KIND.test(name)) && unique(objects).length === objects.length;
  return isNamed ? parsed : undefined;
}

function amount(whole: string, lettered: Asked['choices']): Measurement | undefined {
  const asked = whole.replace(/\? if multiple rooms are shown, .*/, '');
  const [, bracketed, bare] = UNIT.exec(asked) ?? [];
  const stated = unitIn(bracketed ?? bare);
  const text = stated ? asked.replace(UNIT, '') : asked;

  const amounts = lettered.map(({ letter, text }) => {
    const [, number, rest] = /^(\d+(?:\.\d+)?) ?(.*)$/.exec(plain(text)) ?? [];
    return { letter, value: Number(number), unit: rest ? (unitIn(rest) ?? null) : stated };
  });
  const unit = amounts.length > 0 ? amounts[0]?.unit : stated;
  if (unit === null || amounts.some((one) => Number.isNaN(one.value) || one.unit !== unit)) return undefined;
  const common = { unit, choices: amounts };

  const [, counted] = firstMatch([...COUNT.toReversed(), COUNT_THEM], text) ?? [];
  if (counted && unitIn(counted)) return undefined;
  if (counted)
    return { form: 'count', objects: [text.includes('(s)') ? counted : pluralize.singular(counted)], ...common };
  if (AREA.test(text)) return { form: 'room', objects: [], ...common };
  for (const [dimension, size] of SIZES) {
    const objects = size.exec(text)?.slice(1);
    if (objects) return { form: 'size', dimension, objects, ...common };
  }
  const centres = CENTRES.exec(text);
  const objects = (centres ?? firstMatch(DISTANCE, text))?.slice(1);
  return objects && { form: centres ? 'centres' : 'distance', objects, ...common };
}

function comparison(text: string, lettered: Asked['choices']): Measurement | undefined {
  const [, before, either, word, from, after] = AMONG.exec(text) ?? [];
  if (!word || !from) return undefined;
  const listed = [before?.replace(/^[^()]*\((.*)\)$/, '$1'), either, after].flatMap((list) => namesIn(list ?? ''));
  // "Which chair is closest?" is not about its choices' names.
  if (listed.length === 1 || lettered.some(({ text }) => namesIn(text).length !== 1)) return undefined;
  const choices = lettered.map(({ letter, text }) => ({ letter, value: namesIn(text).join() }));
  const others = choices.length > 0 ? choices.map(({ value }) => value) : listed;
  if (others.length < 2 || others.some((name) => /^(?:n?either|none|both|all)\b|\b(?:same|equal)/.test(name)))
    return undefined;
  return { form: word.startsWith('f') ? 'farthest' : 'closest', objects: [from, ...others], choices };
}

const WORDINGS = [
  ['side', /^(left|right)$/],
  ['direction', /^(left|right|back)$/],
  ['quadrant', /^(front|back)-(left|right)$/],
] as const;

const directionIn = (text: string) =>
  plain(text)
    .replace(/\b(?:to|on|my|your|the|me|you) ?/g, '')
    .replace('behind', 'back')
    .trim()
    .replace(' ', '-');

function direction(whole: string, lettered: Asked['choices']): Measurement | undefined {
  const [text = '', ...notes] = whole.split('? ');
  const [, observer, facing, rest = ''] = STANDING.exec(text) ?? [];
  const [, target, offered, beside] = firstMatch(TARGET, rest) ?? [];
  if (!observer || !facing || !target || (beside !== undefined && beside !== facing)) return undefined;
  const choices = lettered.map(({ letter, text }) => ({ letter, value: directionIn(text) }));
  const words = choices.length > 0 ? choices.map(({ value }) => value) : namesIn(offered ?? '').map(directionIn);
  const [wording] =
    words.length === 0
      ? ['quadrant' as const]
      : (WORDINGS.find(([, one]) => words.every((word) => one.test(word))) ?? []);
  const backAngle = Number(/at least (\d+) degrees/.exec(notes.join())?.[1] ?? BACK_ANGLE);
  if (!wording || words.length === 1 || backAngle > 180) return undefined;
  return { form: 'direction', objects: [observer, facing, target], wording, backAngle, choices };
}
