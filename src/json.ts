const SHORT = 40;

/** JSON for reading: a short object, or a list of plain values, stays on one line. */
export function json(value: unknown, indent = ''): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value ?? null);
  const isList = Array.isArray(value);
  const inner = `${indent}  `;
  const entries = Object.entries(value);
  const parts = entries.map(([key, part]) => (isList ? '' : `${JSON.stringify(key)}: `) + json(part, inner));
  const [open, close] = isList ? ['[', ']'] : ['{', '}'];
  const line = parts.join(', ');
  const isFlat = line.length <= SHORT || (isList && entries.every(([, part]) => typeof part === 'number'));
  return isFlat ? open + line + close : `${open}\n${inner}${parts.join(`,\n${inner}`)}\n${indent}${close}`;
}

/** An object or a list. */
export const isContainer = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;
