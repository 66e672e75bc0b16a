import { styleText } from 'node:util';
import { inputError, messageOf } from '../errors';

/** A model's words must not move the cursor or retitle the window. */
export const printable = (text: string) => text.replace(/[^\P{Cc}\n]/gu, ' ');

export const style = (format: Parameters<typeof styleText>[0], text: string) =>
  process.stdout.isTTY && process.stdout.hasColors() ? styleText(format, printable(text)) : printable(text);

export const print = (lines: readonly string[]) => void process.stdout.write(`${lines.join('\n')}\n`);
export const printJson = (value: unknown) => print([JSON.stringify(value, null, 2)]);
export const warn = (message: string) => void process.stderr.write(`retac: ${printable(message)}\n`);

/** `what` begins the message. */
export function parseJson(text: string, what: string, remedy: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw inputError(`${what} is not JSON (${messageOf(error)}).`, remedy);
  }
}

/** `NAME=VALUE`, cut at its first equals sign. */
export function splitPair(pair: string): [string, string | undefined] {
  const at = pair.indexOf('=');
  return at < 0 ? [pair, undefined] : [pair.slice(0, at), pair.slice(at + 1)];
}
