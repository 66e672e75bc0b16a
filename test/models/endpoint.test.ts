import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { desk, scriptWith, workedExample } from '../support/desk';
import { completion, Raw } from '../support/scripted-endpoint';

const refusal = (status, message, rest = {}) => new Raw({ error: { message, ...rest } }, status);
const asJson = (usual) => JSON.stringify(usual());
/** The worked example, with the native call's first `replies` in place of the usual one. */
const opening = (replies, options) =>
  desk({ script: scriptWith({ native: (call, earlier, usual) => replies[earlier]?.(usual, call) }), ...options });
const triesOf = (run) => run.history.calls.get(run.node('native').effect.call).tries;

test('requests are portable, with the frames first and the same bytes every time', async () => {
  const { ask, endpoint } = await desk();
  await ask();
  for (const { role, body, prompt, headers } of endpoint.calls) {
    const { json_schema } = body.response_format;
    expect(json_schema).toMatchObject({ name: role, strict: true, schema: { type: 'object' } });
    JSON.stringify(json_schema.schema, (key, value) => {
      expect(key).not.toMatch(
        /^(\$ref|\$schema|prefixItems|oneOf|pattern|format|default|(exclusive)?(min|max)(imum|Items|Length))$/i,
      );
      if (value?.type === 'object')
        expect([value.required, value.additionalProperties]).toEqual([Object.keys(value.properties), false]);
      return value;
    });
    expect(prompt).toMatch(/one JSON object of this shape/);
    expect(Object.keys(body).sort()).toEqual(['messages', 'model', 'response_format']);
    expect(headers.authorization).toBeUndefined();
  }
  const [native, , perceiver] = endpoint.calls.map(({ body }) => body.messages[0].content);
  expect(native[2]).toEqual({ type: 'text', text: 'Frame 2 (0.46 s)' });
  expect(perceiver.slice(0, 10)).toEqual(native.slice(0, 10));
});

test("a profile's settings are sent, its seed varies with the asking, and its secrets are not stored", async () => {
  const profile = {
    temperature: 0.5,
    topP: 0.9,
    seed: 7,
    maxTokens: 900,
    reasoningEffort: 'low',
    imageSize: 64,
    extra: { token: 'extra-secret' },
    prices: { input: 2, output: 10 },
  };
  const { ask, rerun, endpoint, file } = await desk({ profile, key: 'key-secret' });
  const { view } = await ask();
  expect(endpoint.calls[0].body).toMatchObject({
    temperature: 0.5,
    top_p: 0.9,
    seed: 7,
    max_tokens: 900,
    reasoning_effort: 'low',
    token: 'extra-secret',
  });
  expect(endpoint.calls[0].headers.authorization).toBe('Bearer key-secret');
  expect(JSON.stringify(endpoint.calls[0].body).length).toBeLessThan(32 * 3000);
  const { inputTokens, outputTokens, dollars } = view.cost.total;
  expect(dollars).toBeCloseTo((2 * inputTokens + 10 * outputTokens) / 1e6);

  await rerun({ retakes: [{ node: 'reasoning' }] });
  expect(new Set(endpoint.calls.filter(({ role }) => role === 'reasoner').map(({ body }) => body.seed)).size).toBe(3);
  expect(readFileSync(file, 'utf8')).not.toMatch(/secret|127\.0\.0\.1/);
});

test.each([
  ['in a code fence, after thoughts', (usual) => `<think>{maybe}</think>Here:\n\`\`\`json\n${asJson(usual)}\n\`\`\``],
  [
    'among the thoughts, as from LM Studio',
    (usual) => new Raw(completion({ content: '', reasoning_content: asJson(usual) })),
  ],
  ['in parts', (usual) => new Raw(completion({ content: [{ type: 'text', text: asJson(usual) }] }))],
])('a reply is read %s', async (_, reply) => {
  const { ask } = await opening([reply]);
  expect(triesOf(await ask())).toMatchObject([{ outcome: 'accepted' }]);
});

test("Gemini's thinking is counted, and cached tokens are kept apart", async () => {
  const usage = {
    prompt_tokens: 9000,
    completion_tokens: 100,
    total_tokens: 9600,
    prompt_tokens_details: { cached_tokens: 4000 },
  };
  const { ask } = await opening([
    (usual) => new Raw(completion({ content: asJson(usual), reasoning: 'Hm.' }, { usage })),
  ]);
  expect(triesOf(await ask())).toMatchObject([{ thoughts: 'Hm.', usage: { input: 9000, cached: 4000, output: 600 } }]);
});

test('fields that a reasoning model refuses are renamed or left out from then on', async () => {
  const script = (call) =>
    'max_tokens' in call.body
      ? refusal(
          400,
          "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
        )
      : 'temperature' in call.body
        ? refusal(400, "Unsupported value: 'temperature' does not support 0 with this model.")
        : workedExample(call);
  const { ask, endpoint } = await desk({ script, profile: { maxTokens: 500, temperature: 0 } });
  expect(await ask()).toMatchObject({ status: 'VERIFIED', view: { cost: { total: { calls: 12 } } } });
  expect(endpoint.calls.at(-1).body.max_completion_tokens).toBe(500);
});

test('passing failures are retried, each try counts, and Retry-After is obeyed', async () => {
  const times = [];
  const timed = (reply) => () => (times.push(Date.now()), reply);
  const { ask } = await opening([
    timed(new Raw({}, 429, { 'retry-after': '2' })),
    timed(new Raw({ error: { message: 'Provider down', code: 502 } })),
  ]);
  const run = await ask();
  expect(times[1] - times[0]).toBeGreaterThanOrEqual(2000);
  expect(triesOf(run).map(({ outcome }) => outcome)).toEqual(['failed', 'failed', 'accepted']);
  expect(run.view.cost.total.calls).toBe(12);
});

test('an endpoint that hangs is given up, with the remedy', async () => {
  const { ask } = await desk({ script: () => new Promise(() => {}), profile: { timeoutSeconds: 0.1 } });
  expect(await ask()).toMatchObject({ status: 'FAILED', note: expect.stringMatching(/in time.*timeoutSeconds/) });
});

test('a try that timed out has unknown cost', async () => {
  const { ask } = await opening([() => new Promise(() => {})], { profile: { timeoutSeconds: 2 } });
  const run = await ask();
  expect(triesOf(run)[0]).toMatchObject({ outcome: 'failed', usage: null, error: expect.stringMatching(/timed out/) });
  expect(run.view.cost.total.unknown).toBeGreaterThan(0);
});

describe('a refusal ends the run at once with its cause and remedy, and a rerun goes on', () => {
  const cut = (tokens, rest) => (usual) =>
    new Raw(completion({ content: asJson(usual) }, { usage: { prompt_tokens: tokens }, ...rest }));
  test.each([
    [() => refusal(401, 'Incorrect API key provided: key-secret'), /refused the key.*Set KEY/],
    [
      () => refusal(400, 'Invalid content type. image_url is only supported by certain models.'),
      /takes no images.*vision model/,
    ],
    [() => refusal(500, 'image input is not supported - hint: you may need to provide the mmproj'), /takes no images/],
    [() => refusal(400, 'm is not a multimodal model'), /takes no images/],
    [() => refusal(404, 'No endpoints found that support image input'), /takes no images/],
    [() => refusal(400, 'At most 1 image(s) may be provided in one request.'), /fewer images.*fewer frames/],
    [() => refusal(400, 'Too many images in request: 64, maximum allowed: 50.'), /fewer images/],
    [
      () => refusal(400, 'request exceeds the available context size', { type: 'exceed_context_size_error' }),
      /does not fit.*larger context/,
    ],
    [() => refusal(404, 'The model does not exist'), /does not serve scripted/],
    [() => refusal(429, 'You exceeded your quota', { code: 'insufficient_quota' }), /no credit/],
    [() => new Raw({}, 307, { location: '/elsewhere' }), /refused the request \(307/],
    [cut(4096, { system_fingerprint: 'fp_ollama' }), /only 4096 tokens for 32 frames.*larger context/],
    [cut(120), /dropped some/],
    [() => new Raw(completion({ content: null }, {}, 'length')), /token cap.*maxTokens/],
  ])('%#: %2$s', async (reply, message) => {
    const { ask, rerun, endpoint, file } = await opening([reply], { key: 'key-secret' });
    expect(await ask()).toMatchObject({ status: 'FAILED', answer: null, note: expect.stringMatching(message) });
    expect(endpoint.calls).toHaveLength(1);
    expect(readFileSync(file, 'utf8')).not.toContain('key-secret');
    expect(await rerun()).toMatchObject({
      status: 'VERIFIED',
      view: { branch: { id: 'main' }, cost: { total: { calls: 11 } } },
    });
  });
});

test('a malformed reply is recorded as it came and asked for twice more, with the error', async () => {
  const unknownFrame = (usual) => ({ ...usual(), evidence: [{ ...usual().evidence[0], frame_ids: [99] }] });
  const { ask, rerun, endpoint } = await opening([() => 'Sorry, no.', unknownFrame, () => ({ requirements: 3 })]);
  const run = await ask();
  expect(run).toMatchObject({
    status: 'FAILED',
    note: expect.stringMatching(/no usable native reply in 3 tries: requirements/),
  });
  expect(triesOf(run)[0]).toMatchObject({ outcome: 'malformed', reply: 'Sorry, no.' });
  expect(endpoint.calls[2].body.messages[2].content).toMatch(/no frame 99/);
  expect(await rerun()).toMatchObject({ status: 'VERIFIED' });
  expect(endpoint.calls[3].body.messages).toHaveLength(1);
});

test('a cancelled call resumes after its recorded tries', async () => {
  const cancel = new AbortController();
  const { ask, rerun, endpoint } = await opening([() => 'One.', () => (cancel.abort(), new Promise(() => {}))]);
  expect(await ask({}, { signal: cancel.signal })).toMatchObject({
    status: 'FAILED',
    note: expect.stringMatching(/^Cancelled/),
  });
  await rerun();
  expect(endpoint.calls[2].body.messages[1]).toEqual({ role: 'assistant', content: 'One.' });
});
