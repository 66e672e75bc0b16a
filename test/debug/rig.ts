import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { DebugClient } from '@vscode/debugadapter-testsupport';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { Adapter } from '../../src/debug/adapter';
import { ModelDirectory } from '../../src/models/directory';
import { startRun } from '../../src/runs/start';
import { Stepper } from '../../src/runs/stepping/stepper';
import { readRun } from '../../src/storage/run-reader';
import { Worker } from '../../src/worker/client';
import { SAMPLE_VIDEO, scratch, WORKER_SCRIPT } from '../support/environment';
import { scriptedEndpoint } from '../support/scripted-endpoint';
import { QUESTION, script } from './script';

const worker = new Worker(WORKER_SCRIPT);
const recorded = mkdtempSync(join(tmpdir(), 'retac-debug-'));
const media = SAMPLE_VIDEO;

function hostAt(folder, baseUrl) {
  const access = { environment: {}, profilesFile: join(folder, 'models.json'), remedies: { address: '', key: '' } };
  return { folder, worker, models: new ModelDirectory({ ...access, baseUrl }) };
}

beforeAll(async () => {
  const endpoint = await scriptedEndpoint(script);
  const asking = { ...QUESTION, media: [media], out: join(recorded, 'saved.retac'), options: { model: 'scripted' } };
  await startRun(hostAt(recorded, endpoint.url), asking);
  endpoint.close();
});

afterAll(() => {
  worker.stop();
  rmSync(recorded, { recursive: true });
});

/** A client on an adapter in this process, in a folder with a finished run. `replies` replaces roles of the script. */
export async function debugging({ replies = {}, hasEndpoint = true, work } = {}) {
  const folder = scratch();
  cpSync(recorded, folder, { recursive: true });
  const endpoint = await scriptedEndpoint((call) => (replies[call.role] ?? script)(call));
  const host = hostAt(folder, hasEndpoint ? endpoint.url : undefined);
  const stepper = new Stepper({
    hostFor: () => host,
    work: async (_, job, hooks) => (work ? work(job, host, hooks) : job(host, hooks)),
  });
  const [requests, responses] = [new PassThrough(), new PassThrough()];
  new Adapter(stepper).start(requests, responses);
  const client = new DebugClient('', '', 'retac');
  client.connect(responses, requests);
  onTestFinished(async () => {
    await stepper.end();
    endpoint.close();
  });

  const output = [];
  client.on('output', ({ body }) => output.push(body.output.trimEnd()));
  const send = async (command, args = {}) => (await client.send(command, { threadId: 1, ...args })).body;
  const stack = async () => (await send('stackTrace')).stackFrames;
  const initialized = client.waitForEvent('initialized');
  const capabilities = await send('initialize', { adapterID: 'retac', supportsProgressReporting: true });
  await initialized;

  /** The next stop, with `at` for its node, or 'ended'. */
  async function nextStop() {
    const event = await new Promise((arrived) => {
      const once = (event) => (client.off('stopped', once).off('terminated', once), arrived(event));
      client.on('stopped', once).on('terminated', once);
    });
    return event.event === 'terminated' ? { at: 'ended' } : { ...event.body, at: stepper.place.ref };
  }
  const go = async (command, args) => (await Promise.all([nextStop(), send(command, args)]))[0];
  const begin = async (request, args) => (await Promise.all([go(request, args), send('configurationDone')]))[0];

  /** The variables under a scope's name and then variables' names. */
  async function open(scope, ...names) {
    let { variablesReference } = (await send('scopes', { frameId: 1 })).scopes.find(({ name }) => name === scope);
    for (;;) {
      const { variables } = await send('variables', { variablesReference });
      if (names.length === 0) return { variablesReference, variables };
      const next = names.shift();
      ({ variablesReference } = variables.find(({ name }) => name === next));
    }
  }

  const [saved, live] = [join(folder, 'saved.retac'), join(folder, 'live.retac')];
  return {
    ...{ folder, saved, live, client, stepper, endpoint, capabilities, output, send, stack, go, nextStop, open },
    attach: (args) => begin('attach', { run: saved, ...args }),
    launch: (args) => begin('launch', { ...QUESTION, media, out: live, ...args }),
    replay: (args) => begin('launch', { run: saved, ...args }),
    /** Where each of these steps ends. */
    async walk(...commands) {
      const stops = [];
      for (const command of commands) stops.push((await go(command)).at);
      return stops;
    },
    breakOn: async (...wanted) =>
      (await send('setFunctionBreakpoints', { breakpoints: wanted.map((one) => (one.name ? one : { name: one })) }))
        .breakpoints,
    breakWhen: (...filters) => send('setExceptionBreakpoints', { filters }),
    evaluate: async (expression, context = 'repl') => (await send('evaluate', { expression, context })).result,
    values: async (...path) => Object.fromEntries((await open(...path)).variables.map((one) => [one.name, one.value])),
    set: async (path, name, value) =>
      send('setVariable', { variablesReference: (await open(...path)).variablesReference, name, value }),
    branches: (file) => Object.fromEntries([...readRun(file).branches].map(([id, { result }]) => [id, result?.status])),
  };
}
