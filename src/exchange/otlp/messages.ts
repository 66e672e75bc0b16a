// Chat messages and other values in the many shapes that traces give them, as plain words.
import { isObject } from './span';

export interface Message {
  role: string;
  text: string;
}

/** Where each convention keeps a message's content, and a list of messages. */
const CONTENT = ['message_content', 'text', 'content', 'contents', 'parts', 'image', 'image_url', 'url', 'uri'];
const CALLS = ['tool_calls', 'tool_call', 'function', 'function_call', 'functionCall'];
const LISTS = ['messages', 'contents', 'message'];

function textOf(part: unknown): string {
  if (typeof part === 'string') return part;
  if (Array.isArray(part)) return part.map(textOf).filter(Boolean).join('\n');
  if (!isObject(part)) return part === undefined || part === null ? '' : JSON.stringify(part);
  const name = part.name ?? part.toolName;
  const args = part.arguments ?? part.args ?? part.input;
  if (typeof name === 'string' && (args !== undefined || part.type === 'tool_call'))
    return `Calls ${name}(${typeof args === 'string' ? args : JSON.stringify(args ?? {})})`;
  const known = [...CONTENT, ...CALLS].filter((field) => field in part);
  if (known.length > 0) return textOf(known.map((field) => asContent(part[field])));
  return 'role' in part ? '' : JSON.stringify(part.response ?? part.result ?? part);
}

/** A reply in JSON was parsed along with all else, and is no list of parts. */
function asContent(value: unknown) {
  const isPart = (part: unknown) =>
    typeof part === 'string' || (isObject(part) && ['type', 'name', ...CONTENT, ...CALLS].some((key) => key in part));
  const parts = Array.isArray(value) ? value : [value];
  return value === null || value === undefined || parts.some(isPart) ? value : JSON.stringify(value);
}

/** `role` is for a message that names none. */
export function messagesOf(value: unknown, role: string): Message[] {
  if (Array.isArray(value)) return value.flatMap((one) => messagesOf(one, role));
  if (isObject(value) && !('role' in value)) {
    const inner =
      LISTS.find((field) => field in value) ?? (isObject(value.content) && 'role' in value.content && 'content');
    if (inner) return messagesOf(value[inner], role);
  }
  const text = textOf(value);
  return text ? [{ role: isObject(value) && typeof value.role === 'string' ? value.role : role, text }] : [];
}

/** A lone message needs no heading. */
export const transcriptOf = (messages: readonly Message[]) =>
  messages.map(({ role, text }) => (messages.length > 1 ? `${role.toUpperCase()}\n${text}` : text)).join('\n\n');

const TELLING = ['answer', 'output', 'result', 'response', 'question', 'query', 'text', 'content', 'kwargs'];

/** The part of a value that says most, for a card's few words. */
export function gistOf(value: unknown): string {
  if (typeof value === 'string') return value;
  if (Array.isArray(value)) return value.length > 1 ? `${value.length} items: ${gistOf(value[0])}` : gistOf(value[0]);
  if (!isObject(value)) return value === undefined || value === null ? '' : JSON.stringify(value);
  if (Array.isArray(value.messages)) return gistOf(value.messages.at(-1));
  const telling = TELLING.map((field) => gistOf(value[field])).find(Boolean);
  if (telling) return telling;
  const fields = Object.entries(value).filter(([name]) => !TELLING.includes(name));
  return fields.map(([name, part]) => (fields.length > 1 ? `${name}: ` : '') + gistOf(part).slice(0, 200)).join('; ');
}
