// SVG that stands alone: attributes only, and fonts that every drawing program has.
import type { Size } from '../use-size';

export const FONT = 'Helvetica, Arial, sans-serif';

type Attributes = Record<string, string | number | undefined>;

/** XML has no way to write most control characters, or half of a surrogate pair. */
const escaped = (words: string) =>
  words.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, ' ').replace(/[<>&"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** `children` are markup. */
export function element(name: string, attributes: Attributes, ...children: string[]) {
  const written = Object.entries(attributes).map(([key, value]) =>
    value === undefined ? '' : ` ${key}="${typeof value === 'number' ? Number(value.toFixed(2)) : escaped(value)}"`,
  );
  return `<${name}${written.join('')}>${children.join('')}</${name}>`;
}

/** `bold` is how many of its first characters are. */
export const text = (words: string, attributes: Attributes, bold = 0) =>
  element(
    'text',
    attributes,
    bold ? element('tspan', { 'font-weight': 'bold' }, escaped(words.slice(0, bold))) : '',
    escaped(words.slice(bold)),
  );

export function svgOf({ width, height }: Size, title: string, parts: string[]) {
  const names = { xmlns: 'http://www.w3.org/2000/svg', 'xmlns:xlink': 'http://www.w3.org/1999/xlink' };
  const page = { width, height, viewBox: `0 0 ${width} ${height}`, 'font-family': FONT, 'font-size': 12 };
  return `${element('svg', { ...names, ...page }, ['', element('title', {}, escaped(title)), ...parts, ''].join('\n'))}\n`;
}
