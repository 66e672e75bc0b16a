import { readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { unzipSync } from 'fflate';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Labels } from '../../src/annotation/labels';
import { exportRun, sendRun } from '../../src/exchange/export';
import { readSpans } from '../../src/exchange/otlp/read';
import { sum } from '../../src/lists';
import { retac } from '../support/cli';
import { desk, scriptWith, workedExample } from '../support/desk';
import { ROOT, scratch } from '../support/environment';
import { loopbackServer } from '../support/loopback';
import { ADA, elsewhere, exported, FIRST_ERROR, opened } from './support';

const spansIn = (file) => readSpans(readFileSync(file), file).spans;
const tokensOf = (spans) => sum(spans.map(({ attributes }) => attributes['llm.token_count.prompt'] ?? 0));

async function labelledRun() {
  const made = await desk();
  const { view } = await made.ask();
  new Labels(made.host).add(ADA, { ...opened(made.file), node: 'evidence/s1.1@0' }, FIRST_ERROR);
  return { ...made, view };
}

test('a trace has the frames, the tokens, the edges and the labels, as JSON and as protobuf', async () => {
  const { host, file, view } = await labelledRun();
  const json = (await exported(host, file, 'otlp', 'run.json')).file;
  const spans = spansIn(json);
  expect(spansIn((await exported(host, file, 'otlp', 'run.pb')).file)).toEqual(spans);
  expect(JSON.parse(readFileSync(json, 'utf8')).resourceSpans[0].scopeSpans[0].spans[1]).toMatchObject({
    traceId: expect.stringMatching(/^[\da-f]{32}$/),
    parentSpanId: expect.stringMatching(/^[\da-f]{16}$/),
    startTimeUnixNano: expect.stringMatching(/^\d{19}$/),
    status: { code: 1 },
  });

  const refOf = (id) => spans.find((span) => span.id === id).attributes['graph.node.id'];
  expect(spans.slice(1, -1).map(({ id, links }) => [refOf(id), links.map(refOf)])).toEqual(
    view.nodes.map(({ ref, reads }) => [ref, reads]),
  );
  expect(tokensOf(spans)).toBe(view.cost.new.inputTokens);
  expect(tokensOf(spans)).toBeGreaterThan(0);
  const pictures = Object.values(spans[1].attributes).filter((value) => /^data:image\/jpeg;base64,\/9j/.test(value));
  expect(pictures).toHaveLength(32);
  expect(spans.at(-1).links.map(refOf)).toEqual(['evidence/s1.1@0']);
  expect(spans.at(-1).attributes).toMatchObject({
    'annotations.0.annotation.label': 'first-error',
    'annotations.0.annotation.annotator_kind': 'HUMAN',
  });

  const [back] = await elsewhere().takeFile(json);
  expect(back.view).toMatchObject({
    cost: { total: { inputTokens: tokensOf(spans) } },
    branch: { result: { answer: 'C stool' } },
  });
  expect(back.view.frames.map(({ digest }) => digest)).toEqual(view.frames.map(({ digest }) => digest));
  expect(back.node('evidence/s1.1').summary).toBe(view.nodes.find(({ id }) => id === 'evidence/s1.1').summary);
  expect(back.call('native').request.prompt).toContain('Which appears first?');
});

test('reused calls carry no tokens, and a label on what was edited is said to be left out', async () => {
  const { host, file, edit } = await labelledRun();
  const { view } = await edit('evidence/s1.1@0', { value: 4, frame_ids: [4] });
  const { file: out, warnings } = await exported(host, file, 'otlp', 'run.pb');
  expect(tokensOf(spansIn(out))).toBe(view.cost.new.inputTokens);
  expect(view.cost.new.inputTokens).toBeLessThan(view.cost.total.inputTokens);
  expect(warnings).toEqual(['1 label left out: on another branch than edit-1.']);
});

test('no export holds a key or a path, and labels still find what was redacted', async () => {
  const [key, secret] = ['k-0123456789', join(scratch(), 'Secret Lab')];
  vi.stubEnv('LAB_TOKEN', key);
  onTestFinished(() => vi.unstubAllEnvs());
  const broken = () => {
    throw new Error(`Cannot load ${secret}/detector.pt with ${key}`);
  };
  const script = scriptWith({
    perceiver: (call) => workedExample({ ...call, prompt: '"earliest_detection_frame":4' }),
  });
  const { host, file, ask } = await desk({ script, tools: { object_detection: { run: broken } } });
  await ask({ question: `Which appears first in ${secret}/room.mp4?`, budget: 0 });
  expect(JSON.stringify(opened(file).node('record/s1').value)).toContain(`${secret}/detector.pt with ${key}`);
  new Labels(host).add(ADA, { ...opened(file), node: 'record/s1' }, { ...FIRST_ERROR, note: `See ${secret}/log.txt` });

  const outputs = {};
  for (const format of ['otlp', 'html', 'bundle']) {
    outputs[format] = (await exported(host, file, format, 'out')).file;
    const bytes = readFileSync(outputs[format]);
    const text = (format === 'bundle' ? Buffer.concat(Object.values(unzipSync(bytes))) : bytes).toString();
    expect(text).toContain('Cannot load …/detector.pt with [key]');
    const leaks = [key, 'Secret Lab', basename(dirname(secret)), basename(host.folder), ROOT, 'media/sample'];
    expect(leaks.filter((leak) => text.includes(leak))).toEqual([]);
  }
  const other = elsewhere();
  const [run] = await other.takeFile(outputs.bundle);
  expect(other.labels.on(run.history, run.branch)).toMatchObject([
    { note: 'See …/log.txt', target: { node: 'record/s1@0' } },
  ]);
});

async function collector(reply = (response) => response.end()) {
  const posts = [];
  const server = await loopbackServer(async (request, response) => {
    posts.push({ url: request.url, headers: request.headers, body: await buffer(request) });
    reply(response);
  });
  onTestFinished(server.close);
  return { posts, address: server.origin };
}

test("a collector gets every span once, and only its own host's headers", async () => {
  const { host, file, view } = await labelledRun();
  const [own, other] = [await collector(), await collector()];
  vi.stubEnv('OTEL_EXPORTER_OTLP_ENDPOINT', own.address);
  vi.stubEnv('OTEL_EXPORTER_OTLP_HEADERS', 'authorization=Bearer%20abc');
  onTestFinished(() => vi.unstubAllEnvs());
  for (const { address } of [own, other]) await sendRun(host, file, { collector: address });
  expect(own.posts.flatMap(({ body }) => readSpans(body, '').spans)).toHaveLength(view.nodes.length + 2);
  expect(own.posts[0]).toMatchObject({ url: '/v1/traces', headers: { authorization: 'Bearer abc' } });
  expect(other.posts[0].headers.authorization).toBeUndefined();

  const before = other.posts.length;
  const refusals = [
    [(response) => response.writeHead(307, { location: other.address }).end(), /did not take the trace \(307/],
    [(response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<p>'), /did not take the trace/],
    [(response) => response.writeHead(401).end(), /wants a key/],
    [
      (response) => response.writeHead(200, { 'content-type': 'application/x-protobuf' }).end(Buffer.of(10, 2, 8, 3)),
      /dropped 3/,
    ],
    [(response) => response.destroy(), /did not answer/],
  ];
  for (const [reply, message] of refusals)
    await expect(sendRun(host, file, { collector: (await collector(reply)).address })).rejects.toThrow(message);
  expect(other.posts).toHaveLength(before);
});

test('an export replaces a file only when told to, and never a run', async () => {
  const { host } = elsewhere();
  const [run, out] = [join(ROOT, 'test/fixtures/format-1.retac'), join(host.folder, 'notes.json')];
  writeFileSync(out, 'mine');
  await expect(exportRun(host, run, { format: 'otlp', out })).rejects.toThrow(/already exists/);
  await expect(exportRun(host, run, { format: 'otlp', out: `${out}.retac`, force: true })).rejects.toThrow(
    /name of a run/,
  );
  expect(readFileSync(out, 'utf8')).toBe('mine');
});

test('a run without its frames or video is exported, with a warning', async () => {
  const folder = scratch();
  writeFileSync(join(folder, 'a.retac'), readFileSync(join(ROOT, 'media/sample/scripted.retac')));
  const made = await retac(folder, ['export', 'a.retac', '--format', 'otlp', '--out', 'a.json']);
  expect(made).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/Frames are left out. .*room.mp4 does not exist/),
  });
  const { runs } = (await retac(folder, ['import', 'a.json', '--out', '.', '--json'])).json();
  expect(runs).toEqual([{ file: join(folder, 'a-2.retac'), notes: [] }]);
  expect((await retac(folder, ['show', 'a-2.retac', '--json'])).json()).toMatchObject({ status: 'ANSWERED' });
  expect(await retac(folder, ['rerun', 'a-2.retac'])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/imported from a trace/),
  });
  expect((await retac(folder, ['export', 'a.retac', '--format', 'html'])).status).toBe(2);
});
