// What a span's attributes say, in OpenInference's terms, OpenTelemetry's GenAI terms, or a few frameworks' own.
import { SemanticConventions as Name } from '@arizeai/openinference-semantic-conventions';
import type { Usage } from '../../graph/entries';
import { groupBy } from '../../lists';
import { messagesOf, type Message } from './messages';
import type { Attributes, Span } from './span';

/** Ours: a node in a few words. */
export const SUMMARY = 'retac.summary';

/** The graph's columns. */
export const STAGES = ['agent', 'chain', 'retrieval', 'model', 'tool', 'checks', 'other'] as const;
export type Stage = (typeof STAGES)[number];

const KINDS: [RegExp, Stage][] = [
  [/agent/i, 'agent'],
  [/retriev|embed|rerank/i, 'retrieval'],
  [/llm|chat|completion|generate_content/i, 'model'],
  [/tool/i, 'tool'],
  [/guardrail|evaluator/i, 'checks'],
];

const FIELDS = {
  kind: [Name.OPENINFERENCE_SPAN_KIND, 'gen_ai.operation.name', 'traceloop.span.kind', 'llm.request.type'],
  model: [Name.LLM_MODEL_NAME, 'gen_ai.response.model', 'gen_ai.request.model'],
  input: [
    Name.INPUT_VALUE,
    'gen_ai.tool.call.arguments',
    'traceloop.entity.input',
    'ai.toolCall.args',
    'gcp.vertex.agent.tool_call_args',
  ],
  output: [
    Name.OUTPUT_VALUE,
    'gen_ai.tool.call.result',
    'traceloop.entity.output',
    'ai.toolCall.result',
    'gcp.vertex.agent.tool_response',
  ],
  system: ['gen_ai.system_instructions'],
  prompt: [
    Name.LLM_INPUT_MESSAGES,
    'gen_ai.input.messages',
    'gen_ai.prompt',
    Name.LLM_PROMPTS,
    'ai.prompt.messages',
    'gcp.vertex.agent.llm_request',
  ],
  reply: [
    Name.LLM_OUTPUT_MESSAGES,
    'gen_ai.output.messages',
    'gen_ai.completion',
    'ai.response.text',
    'gcp.vertex.agent.llm_response',
  ],
  inputTokens: [Name.LLM_TOKEN_COUNT_PROMPT, 'gen_ai.usage.input_tokens', 'gen_ai.usage.prompt_tokens'],
  outputTokens: [Name.LLM_TOKEN_COUNT_COMPLETION, 'gen_ai.usage.output_tokens', 'gen_ai.usage.completion_tokens'],
  cachedTokens: [
    Name.LLM_TOKEN_COUNT_PROMPT_DETAILS_CACHE_READ,
    'gen_ai.usage.cache_read.input_tokens',
    'gen_ai.usage.cache_read_input_tokens',
  ],
  dollars: [Name.LLM_COST_TOTAL, 'gen_ai.usage.cost'],
  summary: [SUMMARY],
};

/** Nested lists and objects as the dotted names that the conventions use. */
export function flatten(value: unknown, name = '', flat: Attributes = {}) {
  if (typeof value !== 'object' || value === null) return Object.assign(flat, { [name]: value });
  for (const [key, part] of Object.entries(value)) flatten(part, name ? `${name}.${key}` : key, flat);
  return flat;
}

/** The reverse, for `[path, value]` pairs. Numbers only order a list, so a huge one costs nothing. */
function nest(pairs: [string[], unknown][]): unknown {
  const whole = pairs.find(([path]) => path.length === 0);
  if (whole) return whole[1];
  const parts = [...groupBy(pairs, ([path]) => path[0] ?? '')].map(
    ([name, own]) => [name, nest(own.map(([path, value]) => [path.slice(1), value]))] as const,
  );
  if (!parts.every(([name]) => /^\d+$/.test(name))) return Object.fromEntries(parts);
  return parts.sort(([a], [b]) => Number(a) - Number(b)).map(([, part]) => part);
}

/** What a span did. */
export interface Step {
  span: Span;
  stage: Stage;
  model: string | undefined;
  input: unknown;
  output: unknown;
  prompt: Message[];
  reply: Message[];
  usage: Usage | null;
  summary: string | undefined;
  /** The attributes that are none of the above. */
  rest: Attributes;
}

export function stepOf(span: Span): Step {
  // Newer instrumentations put the messages in an event.
  const details = span.events.filter(({ name }) => name.startsWith('gen_ai.'));
  const rest = new Map([...details, span].flatMap(({ attributes }) => Object.entries(attributes)));
  /** Takes the first of a field's names that the span has, whole or as dotted parts. */
  function take(field: keyof typeof FIELDS, dotted = false) {
    for (const name of FIELDS[field]) {
      const keys = [...(dotted ? [...rest.keys()].filter((key) => key.startsWith(`${name}.`)) : []), name];
      const pairs = keys
        .filter((key) => rest.has(key))
        .map((key): [string[], unknown] => [key.slice(name.length).split('.').slice(1), rest.get(key)]);
      if (pairs.length === 0) continue;
      for (const key of keys) rest.delete(key);
      return nest(pairs);
    }
    return undefined;
  }
  const text = (value: unknown) => (typeof value === 'string' && value ? value : undefined);
  const amount = (value: unknown) => (Number(value ?? NaN) >= 0 && Number(value) < 2 ** 40 ? Number(value) : undefined);

  const [kind, model, input, output] = [text(take('kind')), text(take('model')), take('input'), take('output')];
  const named = KINDS.find(([pattern]) => pattern.test(kind ?? ''))?.[1];
  const isChain = kind !== undefined || input !== undefined || output !== undefined;
  const stage = named ?? (model && !kind ? 'model' : isChain ? 'chain' : 'other');
  const step = { span, stage, model, input, output, summary: text(take('summary')) };
  if (stage !== 'model' && stage !== 'agent')
    return { ...step, prompt: [], reply: [], usage: null, rest: Object.fromEntries(rest) };

  const told = (pattern: RegExp) =>
    details.flatMap(({ name, attributes }) => {
      const role = pattern.exec(name)?.[1];
      return role
        ? messagesOf(attributes['gen_ai.event.content'] ?? attributes, role === 'choice' ? 'assistant' : role)
        : [];
    });
  const prompt = [
    ...messagesOf({ content: take('system') }, 'system'),
    ...messagesOf(take('prompt', true), 'user'),
    ...told(/^gen_ai\.(\w+)\.message$/),
  ];
  const reply = [...messagesOf(take('reply', true), 'assistant'), ...told(/^gen_ai\.(choice)$/)];
  const fields = ['inputTokens', 'cachedTokens', 'outputTokens'] as const;
  const [sent, cached = 0, made] = stage === 'model' ? fields.map((field) => amount(take(field))) : [];
  const dollars = amount(take('dollars')) ?? null;
  const usage = { input: Math.round(sent ?? 0), cached: Math.round(cached), output: Math.round(made ?? 0), dollars };
  return { ...step, prompt, reply, usage: (sent ?? made) === undefined ? null : usage, rest: Object.fromEntries(rest) };
}
