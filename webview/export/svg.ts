// SVG that stands alone: attributes only, and fonts that every drawing program has.
import { element, escaped, type Attributes } from '../../src/svg';
import type { Size } from '../use-size';

export const FONT = 'Helvetica, Arial, sans-serif';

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
