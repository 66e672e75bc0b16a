import { existsSync, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readSpans } from '../../src/exchange/otlp/read';
import { asProtobuf } from '../../src/exchange/otlp/write';
import { storeFor } from '../../src/runs/host';
import { previewChange } from '../../src/runs/preview';
import { recompute } from '../../src/runs/recompute';
import { tryTimes } from '../../src/runs/spread';
import { placesOf } from '../../src/runs/stepping/places';
import { testData } from '../support/environment';
import { loopbackServer } from '../support/loopback';
import { keyValues, lookingAgent, span, spanId, traceOf } from '../support/traces';
import { ADA, elsewhere, FIRST_ERROR, png } from './support';
import { damaged, expectReadOrRefused } from '../support/fuzz';

const red = (await png('red')).toString('base64');
const AGENT = traceOf(...lookingAgent(`data:image/png;base64,${red}`));
const PLAIN = traceOf(...lookingAgent('a picture'));
const tool = (output = 'done') => ({ 'openinference.span.kind': 'TOOL', 'output.value': output });
const outline = ({ view }) => view.nodes.map(({ ref, stage, summary, reads }) => [ref, stage, summary, reads.join()]);

test('an OpenInference trace becomes a run with its steps, prompts, tokens and images', async () => {
  const { host, take } = elsewhere();
  const [run] = await take(AGENT);
  expect(outline(run)).toEqual([
    ['helper@0', 'agent', 'Three.', ''],
    ['look@0', 'model', 'Calls count({"object":"chair"})', 'helper@0'],
    ['count@0', 'tool', '3 chairs', 'look@0'],
    ['answer@1', 'model', 'Three.', 'count@0'],
  ]);
  expect(run.view).toMatchObject({
    question: 'How many chairs are there?',
    branch: { status: 'IMPORTED', madeBy: 'scripted', result: { answer: 'Three.' } },
    cost: { total: { calls: 2, inputTokens: 120, cachedTokens: 20, outputTokens: 8, unknown: 1 } },
    frames: [{ id: 1, width: 24, height: 16 }],
    warnings: [],
  });
  expect(run.view.nodes.some(({ replaced }) => replaced)).toBe(false);
  expect(run.call('look').request).toMatchObject({
    prompt: '[image 1]\nHow many chairs are there?',
    frames: [{ id: 1 }],
  });
  expect(run.call('count').request).toEqual({ object: 'chair' });
  expect(storeFor(host, run.file, run.history.header).hasBlob(run.view.frames[0].digest)).toBe(true);
  expect(placesOf(run.branch, true).map(({ ref }) => ref)).toEqual([
    'helper@0',
    'look@0',
    'count@0',
    'answer@1',
    'result',
  ]);
});

test("GenAI's messages are read from attributes and from events", async () => {
  const chat = { 'gen_ai.operation.name': 'chat', 'gen_ai.request.model': 'm' };
  const [run] = await elsewhere().take(
    traceOf(
      span(1, 'new', {
        ...chat,
        'gen_ai.system_instructions': [{ type: 'text', content: 'Be brief.' }],
        'gen_ai.input.messages': [
          {
            role: 'user',
            parts: [
              { type: 'text', content: 'What is this?' },
              { type: 'blob', modality: 'image', content: red },
            ],
          },
          { role: 'assistant', parts: [{ type: 'tool_call', name: 'zoom', arguments: { by: 2 } }] },
          { role: 'tool', parts: [{ type: 'tool_call_response', response: { zoomed: true } }] },
        ],
        'gen_ai.output.messages': [{ role: 'assistant', parts: [{ type: 'text', content: '{"colour": "red"}' }] }],
        'gen_ai.usage.input_tokens': 7,
      }),
      span(2, 'old', chat, {
        events: [
          { name: 'gen_ai.user.message', attributes: keyValues({ content: 'Hello' }) },
          { name: 'gen_ai.choice', attributes: keyValues({ index: 0, message: { content: 'Hi' } }) },
        ],
      }),
    ),
  );
  expect(run.call('new').request.prompt).toBe(
    'SYSTEM\nBe brief.\n\nUSER\nWhat is this?\n[image 1]\n\nASSISTANT\nCalls zoom({"by":2})\n\nTOOL\n{"zoomed":true}',
  );
  expect(run.call('new').tries).toMatchObject([{ reply: '{"colour": "red"}', usage: { input: 7 } }]);
  expect(run.call('old')).toMatchObject({ request: { prompt: 'Hello' }, tries: [{ reply: 'Hi' }] });
});

const text = JSON.stringify(PLAIN);
const protobuf = Buffer.from(asProtobuf(readSpans(Buffer.from(text), '').spans));
const base64Ids = (_, name, hex) => `${name}"${Buffer.from(hex, 'hex').toString('base64')}"`;

test.each(
  Object.entries({
    'a list of documents': lookingAgent('a picture')
      .map((one) => traceOf(one))
      .reverse(),
    'JSON Lines': lookingAgent('a picture')
      .map((one) => `${JSON.stringify(traceOf(one))}\r\n`)
      .join(''),
    'a line end first': `\n${text}`,
    'UTF-16': Buffer.from(`\uFEFF${text}`, 'utf16le'),
    'base64 ids': text.replace(/(Id":)"(\w+)"/g, base64Ids),
    'ids without their zeros': text.replace(/(SpanId":")0+/g, '$1'),
    'numbers for times and counts': text.replace(/((?:Nano|intValue)":)"(\d+)"/g, '$1$2'),
    "protobuf's names": text.replace(/"\w+":/g, (name) =>
      name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`),
    ),
    "Tempo's names": text.replace('resourceSpans', 'batches').replace('scopeSpans', 'instrumentationLibrarySpans'),
    'a wrapper': { result: PLAIN },
    gzip: gzipSync(text),
    protobuf,
    'protobuf after its length': Buffer.concat([
      Buffer.from(protobuf.length.toString(16).padStart(8, '0'), 'hex'),
      protobuf,
    ]),
  }),
)('%s gives the same run', async (_, content) => {
  const { take } = elsewhere();
  const [[clean], [run]] = [await take(PLAIN), await take(content)];
  expect(run.file).not.toBe(clean.file);
  expect(readFileSync(run.file, 'utf8')).toBe(readFileSync(clean.file, 'utf8'));
});

test('missing parents and odd fields open, with notes, and no address is fetched', async () => {
  const asked = [];
  const server = await loopbackServer((request, response) => response.end(String(asked.push(request.url))));
  onTestFinished(server.close);
  const address = `${server.origin}/a.png`;
  const svg = Buffer.from(
    `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><image href="${address}"/></svg>`,
  );
  const odd = [
    { key: 'a', value: { oddValue: 1 } },
    7,
    { key: 'big', value: { intValue: 'BIG' } },
    ...keyValues(tool()),
  ];
  const trace = traceOf(
    lookingAgent(address)[1],
    span(5, 'a', tool(`data:image/svg+xml;base64,${svg.toString('base64')}`), { parent: 6 }),
    span(6, 'b', tool(), { parent: 5, status: { code: 'STATUS_CODE_ERROR', message: 'Timed out' } }),
    span(6, 'b', tool(), { parent: 5, status: { code: 2, message: 'Timed out' } }),
    span(7, '__proto__@1', {}, { attributes: odd, startTimeUnixNano: 'soon', links: [{ spanId: spanId(99) }, null] }),
    span(8, 'GET /health'),
    { name: 'no id' },
  );
  const [run] = await elsewhere().take(`${JSON.stringify(trace).replace('"BIG"', '9007199254740993')}\n{"resourceSp`);
  expect(run.view.warnings[0].split(/(?<=\.) /)).toEqual([
    'Skipped 1 damaged record of the file.',
    'Skipped 1 span without an id.',
    'Skipped 2 attributes of unknown form.',
    'Skipped 1 repeated span.',
    'Skipped 1 span with no model, tool, input or output, such as "GET /health".',
    'The parent of 2 spans is missing.',
    'Skipped 1 image that could not be read.',
  ]);
  expect(run.view.firstFailure).toBe('b@0');
  expect(run.node('__proto___1').value.attributes).toEqual({ big: '9007199254740993' });
  expect(run.call('look').request.prompt).toContain(address);
  expect(asked).toEqual([]);
});

test('each trace of a file is a run, and one with no agent in it is skipped', async () => {
  const runs = await elsewhere().take(
    traceOf(span(1, 'a', tool()), span(2, 'ping', {}, { trace: 2 }), span(3, 'b', tool(), { trace: 3 })),
    'day.otlp.json',
  );
  expect(runs.map(({ file, view }) => [file.slice(-11), view.nodes[0].id])).toEqual([
    ['day-1.retac', 'a'],
    ['day-2.retac', 'b'],
  ]);
  expect(runs[0].notes).toEqual(["Skipped 1 trace with no agent's step."]);
});

test('an imported run can be labelled, also when imported again, and cannot be recomputed', async () => {
  const { host, take, labels } = elsewhere();
  const [[run], [again]] = [await take(AGENT), await take(AGENT)];
  labels.add(ADA, { ...run, node: 'count' }, FIRST_ERROR);
  expect(labels.on(again.history, again.branch)).toMatchObject([{ target: { node: 'count@0' } }]);

  const before = readFileSync(run.file, 'utf8');
  const attempts = [
    () => recompute(host, run.file, { prompts: 'today' }),
    () => recompute(host, run.file, { retakes: [{ node: 'look' }] }),
    () => previewChange(host, run, { edits: [{ node: 'count', path: 'output', value: 4 }] }),
    () => tryTimes(host, run.file, { times: 2 }),
  ];
  for (const attempt of attempts)
    await expect(attempt()).rejects.toThrow(/imported from a trace, so it cannot be edited or recomputed/);
  expect(readFileSync(run.file, 'utf8')).toBe(before);
});

test.each([
  ['', /neither whole protobuf nor JSON/],
  [JSON.stringify(PLAIN, null, 1).slice(0, -40), /neither whole protobuf nor JSON/],
  [protobuf.subarray(0, -9), /neither whole protobuf nor JSON/],
  ['{"data": []}', /holds no spans/],
  [gzipSync(text).subarray(0, 99), /Cannot read/],
])('what is no trace is refused, and leaves nothing (%#)', async (content, message) => {
  const { take, files } = elsewhere();
  await expect(take(content)).rejects.toMatchObject({ kind: 'input', message: expect.stringMatching(message) });
  expect(files()).toEqual([]);
});

test('a damaged trace opens or is refused clearly', async () => {
  const { take } = elsewhere();
  const names = fc.constantFrom(
    'openinference.span.kind',
    'input.value',
    'output.value',
    'gen_ai.input.messages',
    'gen_ai.prompt.0.content',
    'gen_ai.prompt.__proto__.x',
    'llm.token_count.prompt',
    'llm.model_name',
    'service.name',
  );
  const fields = fc.constantFrom(
    ...Object.keys(PLAIN.resourceSpans[0].scopeSpans[0].spans[0]),
    'events',
    'links',
    'status',
  );
  const changed = fc
    .tuple(fc.nat(3), fields, names, fc.jsonValue(), fc.jsonValue())
    .map(([index, field, name, one, other]) => {
      const spans = lookingAgent('a picture');
      spans[index].attributes.push({ key: name, value: other });
      spans[index][field] = one;
      return traceOf(...spans);
    });
  await expectReadOrRefused(
    fc.oneof(changed, damaged(protobuf), damaged(text)),
    async (content) => {
      for (const { file, view } of await take(content)) expect(existsSync(file) && view.nodes.length > 0).toBe(true);
    },
    300,
  );
});

test('real traces open', async (context) => {
  const { takeFile } = elsewhere();
  const [rag] = await takeFile(testData(context, 'otlp/rag_earnings_agent.json'));
  expect(rag.view.nodes).toHaveLength(15);
  expect(rag.view.cost.total).toMatchObject({ calls: 1, inputTokens: 629, outputTokens: 19 });
  expect(rag.view.branch.result.answer).toBe(rag.call('ChatOpenAI').tries[0].reply);

  // Three nested spans report each of its two model calls.
  const [helm] = await takeFile(testData(context, 'otlp/tempo_export_with_batches.json'));
  expect(helm.view.nodes.map(({ stage }) => stage)).toEqual(['agent', 'agent', 'model', 'tool', 'model']);
  expect(helm.view.cost.total).toMatchObject({ calls: 2, inputTokens: 2256 + 2392, outputTokens: 13 + 116 });
  expect(helm.notes[0]).toContain('The parent of 9 spans is missing.');
});

test('an import that fails at one image leaves nothing of the others', async () => {
  const { host, take, files } = elsewhere();
  const images = await Promise.all(['red', 'green', 'blue'].map(png));
  const spans = images.map((image, at) =>
    span(at + 1, 'look', tool(`data:image/png;base64,${image.toString('base64')}`)),
  );
  const converting = vi.spyOn(host.worker, 'call').mockRejectedValueOnce(new Error('It was killed.'));
  onTestFinished(() => converting.mockRestore());
  await expect(take(traceOf(...spans))).rejects.toThrow('It was killed.');
  await Promise.allSettled(converting.mock.results.map(({ value }) => value));
  expect(files()).toEqual(['in']);
});
