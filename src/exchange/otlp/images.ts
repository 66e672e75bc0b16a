// The pictures inside a trace. One that it names by address stays an address: nothing is ever fetched.
import pLimit from 'p-limit';
import type { Frame } from '../../frame';
import { together } from '../../graph/graph';
import type { MediaContext } from '../../runs/frames';
import { count } from '../../text';
import { isObject, type Attributes, type Span } from './span';

const MAX_IMAGES = 4096;
const MAX_DEPTH = 100;
const AT_ONCE = 4;
const DATA_ADDRESS = /data:image\/[\w.+-]{1,20};base64,([\w+/=-]*)/g;

/** GenAI's blob part, and the inline images of Anthropic, Gemini and MCP. */
function base64In({ mime_type, mimeType, media_type, modality, content, data }: Attributes) {
  const type = mime_type ?? mimeType ?? media_type ?? modality;
  const bytes = data ?? content;
  return typeof type === 'string' && type.startsWith('image') && typeof bytes === 'string' ? bytes : undefined;
}

/** The value with JSON in its texts parsed, and words in place of each picture. */
function unpacked(value: unknown, wordsFor: (base64: string) => string, depth = 0): unknown {
  const within = (part: unknown) => unpacked(part, wordsFor, depth + 1);
  if (depth > MAX_DEPTH) return '[nested too deeply]';
  if (typeof value === 'string') return value.replace(DATA_ADDRESS, (_, base64: string) => wordsFor(base64));
  if (Array.isArray(value)) return value.map(within);
  if (!isObject(value)) return value;
  const base64 = base64In(value);
  if (base64 !== undefined) return wordsFor(base64.replace(/^data:[^,]*,/, ''));
  return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, within(part)]));
}

/** Structures travel as JSON in a text. A message's own words stay as they were sent, whatever they look like. */
function parsed(name: string, value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value) || /\.\d+\..*(content|text|arguments)$/.test(name))
    return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

function mapImages(span: Span, wordsFor: (base64: string) => string): Span {
  const unpack = (attributes: Attributes) =>
    Object.fromEntries(
      Object.entries(attributes).map(([name, value]) => [name, unpacked(parsed(name, value), wordsFor)]),
    );
  const events = span.events.map(({ name, attributes }) => ({ name, attributes: unpack(attributes) }));
  return { ...span, attributes: unpack(span.attributes), events };
}

/** Stores the spans' pictures as frames, in order. Gives the spans with `[image N]` for each, and the frames of each. */
export async function takeImages(spans: readonly Span[], context: MediaContext) {
  const found = new Map<string, Frame | undefined>();
  for (const span of spans) mapImages(span, (base64) => (found.set(base64, undefined), ''));

  async function keep(base64: string) {
    const picture = await context.worker.call('media.convert', { bytes: Buffer.from(base64, 'base64') }, context);
    if (!picture) return undefined;
    return { base64, width: picture.width, height: picture.height, digest: context.store.putBlob(picture.jpeg) };
  }
  const limit = pLimit(AT_ONCE);
  // None may still be writing when a failed import is removed.
  const stored = await together([...found.keys()].slice(0, MAX_IMAGES).map((base64) => limit(keep, base64)));
  const frames = stored
    .filter((picture) => picture !== undefined)
    .map(({ base64, ...picture }, index) => {
      const frame = { id: index + 1, sourceIndex: index, time: null, ...picture };
      found.set(base64, frame);
      return frame;
    });

  const shown = new Map<string, Set<Frame>>();
  const worded = spans.map((span) =>
    mapImages(span, (base64) => {
      const frame = found.get(base64);
      if (frame) shown.set(span.id, (shown.get(span.id) ?? new Set<Frame>()).add(frame));
      return frame ? `[image ${frame.id}]` : '[skipped image]';
    }),
  );
  const lost = found.size - frames.length;
  const why = found.size > MAX_IMAGES ? `past the limit of ${MAX_IMAGES}` : 'that could not be read';
  return { spans: worded, frames, shown, notes: lost > 0 ? [`Skipped ${count(lost, 'image')} ${why}.`] : [] };
}
