// Writing SVG as text, in which words stay words.

export type Attributes = Record<string, string | number | undefined>;

/** XML has no way to write most control characters, or half of a surrogate pair. */
export const escaped = (text: string) =>
  text.replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, ' ').replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);

export const tidy = (number: number) => String(Number(number.toFixed(2)));

/** `children` are markup. */
export function element(name: string, attributes: Attributes, ...children: string[]) {
  const pairs = Object.entries(attributes).map(([key, value]) =>
    value === undefined ? '' : ` ${key}="${typeof value === 'number' ? tidy(value) : escaped(value)}"`,
  );
  return `<${name}${pairs.join('')}>${children.join('')}</${name}>`;
}
