// Reading names and units out of a question.
import type { LengthUnit } from '../../../geometry/lengths';

export const plain = (text: string) =>
  text
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/[?.!\s]+$/, '')
    .trim();

const THINGS = String.raw`(?:(?:the following|these|the|following)\s*)?(?:objects?|items?|things?|categor(?:y|ies)|ones?)?`;

export function namesIn(list: string) {
  const names = plain(list)
    .replace(new RegExp(`^${THINGS}$`), '')
    .split(/[,;:?]|->|→|>|\b(?:and|or|then)\b/);
  return names.map((name) => name.replace(/^[\s—–-]*(?:(?:an?|the)\s+)?/, '').trim()).filter(Boolean);
}

const UNITS: [LengthUnit, RegExp][] = [
  ['meters', /^(m|met(er|re)s?)$/],
  ['centimeters', /^(cm|centimet(er|re)s?)$/],
  ['millimeters', /^(mm|millimet(er|re)s?)$/],
  ['feet', /^(ft|foot|feet)$/],
  ['inches', /^(in|inch(es)?)$/],
];

/** The unit of a length such as "cm", or of the side of an area such as "square feet". */
export function unitIn(text: string | null | undefined) {
  const word = plain(text ?? '').replace(/^(square|sq\.?) |(²|\^?2)$/, '');
  return UNITS.find(([, spelling]) => spelling.test(word))?.[0];
}
