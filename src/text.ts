export const count = (number: number, one: string, many = `${one}s`) => `${number} ${number === 1 ? one : many}`;

/** On one line, and cut to `length` with an ellipsis. */
export function brief(text: string, length = 120) {
  const line = text.replace(/\s+/g, ' ').trim();
  return line.length > length ? `${line.slice(0, length - 1)}…` : line;
}

export const listed = (items: readonly string[]) => new Intl.ListFormat('en-GB').format(items);

/** The letter of the choice at `index`. */
export const letter = (index: number) => String.fromCharCode(65 + index);

export const lineAt = (text: string, offset: number) => text.slice(0, offset).split('\n').length;
