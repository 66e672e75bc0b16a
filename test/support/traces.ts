// OTLP JSON, as other agents write it.

const typed = (value) =>
  typeof value === 'number'
    ? { intValue: String(value) }
    : { stringValue: typeof value === 'string' ? value : JSON.stringify(value) };
export const keyValues = (attributes) =>
  Object.entries(attributes).map(([key, value]) => ({ key, value: typed(value) }));
export const spanId = (number) => number.toString(16).padStart(16, '0');

/** Span `id` begins at that second, and lasts `seconds`. */
export const span = (id, name, attributes = {}, { parent, seconds = 0.5, trace = 1, ...rest } = {}) => ({
  traceId: spanId(trace).repeat(2),
  spanId: spanId(id),
  parentSpanId: parent && spanId(parent),
  name,
  startTimeUnixNano: `${1_700_000_000 + id}000000000`,
  endTimeUnixNano: `${(1_700_000_000 + id + seconds) * 1000}000000`,
  attributes: keyValues(attributes),
  ...rest,
});

export const traceOf = (...spans) => ({
  resourceSpans: [{ resource: { attributes: keyValues({ 'service.name': 'helper' }) }, scopeSpans: [{ spans }] }],
});

const message = 'llm.input_messages.0.message';

/** An agent looks at `image` (a data address), calls a tool, and answers. */
export const lookingAgent = (image, question = 'How many chairs are there?') => [
  span(
    1,
    'helper',
    { 'openinference.span.kind': 'AGENT', 'input.value': question, 'output.value': 'Three.' },
    { seconds: 9 },
  ),
  span(
    2,
    'look',
    {
      'openinference.span.kind': 'LLM',
      'llm.model_name': 'scripted',
      [`${message}.role`]: 'user',
      [`${message}.contents.0.message_content.type`]: 'image',
      [`${message}.contents.0.message_content.image.image.url`]: image,
      [`${message}.contents.1.message_content.type`]: 'text',
      [`${message}.contents.1.message_content.text`]: question,
      'llm.output_messages.0.message.role': 'assistant',
      'llm.output_messages.0.message.tool_calls.0.tool_call.function.name': 'count',
      'llm.output_messages.0.message.tool_calls.0.tool_call.function.arguments': '{"object":"chair"}',
      'llm.token_count.prompt': 120,
      'llm.token_count.prompt_details.cache_read': 20,
      'llm.token_count.completion': 8,
    },
    { parent: 1 },
  ),
  span(
    3,
    'count',
    { 'openinference.span.kind': 'TOOL', 'input.value': { object: 'chair' }, 'output.value': { result: '3 chairs' } },
    { parent: 1 },
  ),
  span(
    4,
    'answer',
    {
      'openinference.span.kind': 'LLM',
      [`${message}.role`]: 'tool',
      [`${message}.content`]: '3 chairs',
      'llm.output_messages.0.message.content': 'Three.',
    },
    { parent: 1 },
  ),
];
