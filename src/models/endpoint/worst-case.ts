import type { Frame } from '../../frame';
import type { Usage } from '../../graph/entries';
import { sum } from '../../lists';
import { pixelsSent, type Connection } from '../spec';
import type { Exchange } from './endpoint';
import { priced } from './reply';

/** What a chat template adds around the messages. */
const TEMPLATE_TOKENS = 256;
const LABEL_TOKENS = 32;

/** A token is a byte of text at least, and 14x14 pixels at least, though a small picture may be enlarged. */
export function worstCase(
  { messages, schema, frames, imageSize, spec }: Exchange,
  prices: Connection['prices'],
): Usage {
  const texts = messages.flatMap(({ content }) =>
    typeof content === 'string' ? content : (content ?? []).map((part) => ('text' in part ? part.text : '')),
  );
  const tokensOf = (frame: Frame) => LABEL_TOKENS + Math.max(2048, Math.ceil(pixelsSent(frame, imageSize) / 14 ** 2));
  const written = sum([...texts, JSON.stringify(schema)].map((text) => Buffer.byteLength(text)));
  const input = TEMPLATE_TOKENS + written + sum(frames.map(tokensOf));
  return priced({ input, cached: 0, output: spec.maxTokens ?? 0 }, prices);
}
