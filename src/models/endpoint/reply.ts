// Reading a chat completion, whichever server wrote it.
import * as z from 'zod';
import type { Frame } from '../../frame';
import type { Usage } from '../../graph/entries';
import { sum } from '../../lists';
import { pixelsSent, type Connection } from '../spec';

const Tokens = z.int().nonnegative().nullish().catch(null);
const Text = z.string().nullish().catch(null);
const Parts = z.array(z.object({ text: Text })).transform((parts) => parts.map(({ text }) => text ?? '').join(''));

export const Completion = z.object({
  choices: z
    .array(
      z.object({
        finish_reason: Text,
        message: z.object({
          content: z.union([Parts, Text]).optional(),
          reasoning_content: Text,
          reasoning: Text,
          refusal: Text,
        }),
      }),
    )
    .nullish(),
  /** OpenRouter puts a provider's failure in a 200. */
  error: z
    .union([
      z.object({ message: Text, code: z.unknown().optional() }),
      z.string().transform((message) => ({ message, code: null })),
    ])
    .nullish(),
  system_fingerprint: Text,
  usage: z
    .object({
      prompt_tokens: Tokens,
      completion_tokens: Tokens,
      total_tokens: Tokens,
      prompt_tokens_details: z.object({ cached_tokens: Tokens }).nullish(),
    })
    .nullish(),
});
export type Completion = z.infer<typeof Completion>;

export function usageOf({ usage }: Completion, prices: Connection['prices']): Usage | null {
  if (!usage?.prompt_tokens) return null;
  const input = usage.prompt_tokens;
  const cached = usage.prompt_tokens_details?.cached_tokens ?? 0;
  // Gemini bills thinking, but counts it in the total only.
  const output = Math.max(usage.completion_tokens ?? 0, (usage.total_tokens ?? 0) - input);
  return priced({ input, cached, output }, prices);
}

export function priced({ input, cached, output }: Omit<Usage, 'dollars'>, prices: Connection['prices']): Usage {
  const dollars = prices
    ? ((input - cached) * prices.input + cached * (prices.cached ?? prices.input) + output * prices.output) / 1e6
    : null;
  return { input, cached, output, dollars };
}

export function textOf({ choices }: Completion) {
  const { message, finish_reason } = choices?.[0] ?? {};
  const thoughts = message?.reasoning_content || message?.reasoning || undefined;
  const cutOff = finish_reason === 'length';
  const content = message?.content?.trim() || message?.refusal;
  // LM Studio can leave a thinking model's whole reply among its thoughts.
  if (!content && !cutOff) return { text: thoughts ?? '', thoughts: undefined, cutOff };
  return { text: content ?? '', thoughts, cutOff };
}

/** The JSON object of a reply, which a model may have put after its thoughts or in a code fence. */
export function jsonIn(text: string): unknown {
  const answer = text.split('</think>').at(-1) ?? '';
  const fenced = /```(?:json)?\s*(\{.*\})\s*```/s.exec(answer)?.[1];
  for (const candidate of [text, fenced, answer.slice(answer.indexOf('{'), answer.lastIndexOf('}') + 1)]) {
    try {
      if (candidate) return JSON.parse(candidate);
    } catch {
      // Try the next reading.
    }
  }
  return undefined;
}

/**
 * Ollama drops what does not fit its context and answers anyway; too few prompt tokens are the only sign. Its models
 * spend a token on 32x32 pixels or less, up to 256 an image at least. Elsewhere an image can cost as little as 16.
 */
export function droppedFrames(completion: Completion, frames: readonly Frame[], longSide: number, ollamaPort: boolean) {
  const tokens = completion.usage?.prompt_tokens;
  if (!tokens) return false;
  const ollama = ollamaPort || completion.system_fingerprint === 'fp_ollama';
  const least = (frame: Frame) => (ollama ? 0.9 * Math.min(256, pixelsSent(frame, longSide) / 32 ** 2) : 8);
  return tokens < sum(frames.map(least));
}
