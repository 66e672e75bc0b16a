import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ToolServer } from '../../../src/operations/remote/server';
import { desk, scriptWith, SIGHTINGS, takeCalls } from '../../support/desk';
import { ROOT } from '../../support/paths';
import { plantedDetector, toolServer } from '../../support/tool-server';

const { run: detect } = plantedDetector(SIGHTINGS).object_detection;

test('an edit needs no server, and a new version of the server reruns its steps', async () => {
  const { ask, edit, rerun, host, server, endpoint, file } = await desk();
  await ask();
  const { tools } = host;
  host.tools = undefined;
  expect(await edit('evidence/e1', { value: 1 })).toMatchObject({ status: 'VERIFIED', answer: 'A' });
  host.tools = tools;
  await rerun();
  expect(server.calls).toHaveLength(1);

  takeCalls(endpoint);
  server.version = '2';
  expect((await rerun()).node('record/s1').state).toBe('recomputed');
  expect([server.calls.length, takeCalls(endpoint)]).toEqual([2, []]);
  expect(readFileSync(file, 'utf8')).not.toContain('127.0.0.1');
});

test('a step never mixes two versions of a server into one branch', async () => {
  const { ask, edit, server } = await desk();
  await ask({ model: 'rules' });
  server.version = '2';
  expect((await edit('step/s1', { 'arguments.box_threshold': 0.1 })).node('record/s1').value.error).toMatch(
    /now test-tools 2, not test-tools 1/,
  );
});

test('frames travel once, by digest', async () => {
  const held = new Map();
  const inputSchema = { type: 'object', properties: { frames: { type: 'array' } } };
  const { ask, server } = await desk({
    tools: {
      missing_frames: {
        run: ({ digests }) => ({ digests: [...digests.filter((digest) => !held.has(digest)), '../../other'] }),
      },
      put_frame: { run: ({ digest, jpeg }) => (held.set(digest, Buffer.from(jpeg, 'base64')), {}) },
      object_detection: { inputSchema, run: detect },
    },
  });
  expect(await ask({ model: 'rules' })).toMatchObject({ status: 'VERIFIED', answer: 'C' });
  expect(server.calls.filter(({ name }) => name === 'put_frame')).toHaveLength(32);
  const [frame] = server.calls.at(-1).arguments.frames;
  expect(frame).toEqual({
    id: 1,
    time: 0,
    width: 640,
    height: 480,
    digest: createHash('sha256').update(held.get(frame.digest)).digest('hex'),
  });
});

test("any other tool joins the planner's catalogue, with its schemas", async () => {
  const inputSchema = { type: 'object', properties: { name: { type: 'string' } }, required: ['name'] };
  const outputSchema = {
    type: 'object',
    properties: { earliest_detection_frame: { type: 'integer' } },
    required: ['earliest_detection_frame'],
  };
  const step = (args) => ({
    steps: [{ id: 's1', operation: 'track', arguments: args, targets: ['r3'], expected_output: '' }],
  });
  const { ask, endpoint } = await desk({
    script: scriptWith({ planner: (_, earlier) => step(earlier === 0 ? { name: 3 } : { name: 'stool' }) }),
    tools: {
      track: {
        description: 'Follows one thing.',
        inputSchema,
        outputSchema,
        run: () => ({ earliest_detection_frame: 4 }),
      },
    },
  });
  expect(await ask()).toMatchObject({ status: 'VERIFIED', answer: 'C' });
  expect(endpoint.calls[1].prompt).toMatch(/### track\nFollows one thing.\nArguments:\n- `name` \(string\)/);
  expect(endpoint.calls[2].body.messages[2].content).toMatch(/s1: name: expected string/);
});

test.each([
  [
    'returns the wrong shape',
    (args) => ({ ...detect(args), detections: [{ frame_id: 1, object: 'a', box: [1, 2], score: 1, detector: 'd' }] }),
    /malformed: detections.0.box/,
  ],
  ['hangs', () => new Promise(() => {}), /timed out/],
  ['throws', () => Promise.reject(new Error('CUDA out of memory')), /CUDA out of memory/],
])('a tool that %s gives an error record, and a rerun tries again', async (_, fault, message) => {
  let run = fault;
  const { ask, rerun } = await desk({ tools: { object_detection: { run: (args) => run(args) } }, toolTimeout: 3 });
  const failed = await ask({ model: 'rules' });
  expect(failed).toMatchObject({
    status: 'UNVERIFIED',
    answer: null,
    view: { warnings: [expect.stringMatching(message)] },
  });
  expect(failed.node('record/s1').value.error).toMatch(message);
  run = detect;
  expect(await rerun()).toMatchObject({ status: 'VERIFIED', answer: 'C', view: { warnings: [] } });
});

test('a server that is down gives an error record, and a rerun tries again', async () => {
  const { ask, rerun, server } = await desk();
  server.close();
  expect((await ask({ model: 'rules' })).node('record/s1').value.error).toMatch(/did not answer.*ECONNREFUSED.*rerun/);
  onTestFinished((await toolServer(plantedDetector(SIGHTINGS), Number(new URL(server.url).port))).close);
  expect(await rerun()).toMatchObject({ status: 'VERIFIED', answer: 'C' });
});

test('a command that dies has its last words reported', async () => {
  const { ask, host } = await desk();
  host.tools = new ToolServer({
    address: `"${process.execPath}" -e "console.error('No module named torch')"`,
    folder: host.folder,
  });
  expect((await ask({ model: 'rules' })).view.warnings).toEqual([expect.stringMatching(/No module named torch/)]);
});

describe('a server that is lost in the middle of some work', () => {
  const context = { report: () => undefined };
  function open(address) {
    const server = new ToolServer({ address, folder: ROOT });
    onTestFinished(() => server.close());
    return server;
  }

  test('is started again for the next call, if it is a command', async () => {
    const program = `
      import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
      import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
      const server = new McpServer({ name: 'mortal', version: '1' });
      server.registerTool('pid', {}, () => ({ content: [{ type: 'text', text: String(process.pid) }] }));
      server.registerTool('die', {}, () => process.kill(process.pid, 'SIGKILL'));
      await server.connect(new StdioServerTransport());`;
    const server = open(`"${process.execPath}" --input-type=module -e "${program.replaceAll('\n', ' ')}"`);
    const call = (tool) => server.call(tool, {}, false, context);
    const first = await call('pid');
    expect(await call('pid')).toBe(first);
    await expect(call('die')).rejects.toThrow('Connection closed');
    expect(await call('pid')).not.toBe(first);
  });

  test('is met anew when it is back, so that another version is noticed', async () => {
    const tools = { echo: { run: (args) => args } };
    const first = await toolServer(tools);
    const server = open(first.url);
    expect(await server.catalogue()).toMatchObject({ version: '1' });
    first.close();
    for (let tries = 0; tries < 2; tries++) await expect(server.call('echo', {}, false, context)).rejects.toThrow();

    const second = Object.assign(await toolServer(tools, Number(new URL(first.url).port)), { version: '2' });
    onTestFinished(second.close);
    expect(await server.catalogue()).toMatchObject({ version: '2' });
    expect(await server.call('echo', { a: 1 }, false, context)).toEqual({ a: 1 });
  });
});
