// Runs in this process, as the editor does them, against scripted servers on loopback.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, onTestFinished } from 'vitest';
import { ModelDirectory } from '../../src/models/directory';
import { ToolServer } from '../../src/operations/remote/server';
import { previewChange } from '../../src/runs/preview';
import { recompute } from '../../src/runs/recompute';
import { startRun } from '../../src/runs/start';
import { viewOf } from '../../src/runs/view';
import { readRun } from '../../src/storage/run-reader';
import { Worker } from '../../src/worker/client';
import { SAMPLE_VIDEO, scratch, WORKER_SCRIPT } from './environment';
import { misreading } from './misreading';
import { scriptedEndpoint } from './scripted-endpoint';
import { plantedDetector, toolServer } from './tool-server';

// A file's tests share one folder, so that the video is sampled once.
const folder = mkdtempSync(join(tmpdir(), 'retac-desk-'));
const worker = new Worker(WORKER_SCRIPT);
afterAll(() => {
  worker.stop();
  rmSync(folder, { recursive: true, force: true });
});

/** The paper's worked example: the table is first seen in frame 8, the lamp in 24 and the stool in 4. */
export const workedExample = misreading({ seen: { table: 8, lamp: 24 }, sought: 'stool', misread: 10 });
export const SIGHTINGS = { table: [8, 9], lamp: [24], stool: [4, 5, 10] };

/** `roles` replaces some of a script's replies. Each is called with the call, how often that role was called before, and the usual reply. */
export function scriptWith(roles, usual = workedExample) {
  const counts = {};
  return (call) => {
    counts[call.role] = (counts[call.role] ?? -1) + 1;
    return roles[call.role]?.(call, counts[call.role], () => usual(call)) ?? usual(call);
  };
}

export async function desk({
  script = workedExample,
  sightings = SIGHTINGS,
  tools = plantedDetector(sightings),
  profile = {},
  key,
  toolTimeout,
} = {}) {
  const own = scratch();
  const endpoint = await scriptedEndpoint(script);
  const server = await toolServer(tools);
  onTestFinished(() => [endpoint, server].forEach((one) => one.close()));
  const profilesFile = join(own, 'models.json');
  const scripted = { baseUrl: endpoint.url, keyVariable: 'KEY', ...profile };
  writeFileSync(profilesFile, JSON.stringify({ profiles: { scripted, other: scripted } }));
  const host = {
    folder,
    worker,
    models: new ModelDirectory({
      environment: { KEY: key },
      profilesFile,
      remedies: { address: 'Give one.', key: 'Set %.' },
    }),
    promptFolder: join(own, 'prompts'),
    tools: new ToolServer({ address: server.url, folder, timeoutSeconds: toolTimeout }),
  };
  const file = join(own, 'run.retac');
  const shown = ({ history, branch, result }) => {
    const view = viewOf(history, branch);
    return {
      ...result,
      history,
      view,
      node: (ref) => view.nodes.findLast((node) => node.ref === ref || node.id === ref),
    };
  };
  const change = async (wanted, hooks) => shown(await recompute(host, file, wanted, hooks));
  return {
    host,
    file,
    endpoint,
    server,
    async ask(
      {
        question = 'Which appears first?',
        choices = ['table', 'lamp', 'stool'],
        media = [SAMPLE_VIDEO],
        agent,
        ...options
      } = {},
      hooks = {},
    ) {
      const asking = {
        media,
        agent,
        question,
        choices,
        out: file,
        options: { model: 'scripted', ...options },
      };
      return shown(await startRun(host, asking, hooks));
    },
    change,
    rerun: (wanted) => change({ prompts: 'today', ...wanted }),
    edit: (node, values) => change({ edits: settings(node, values) }),
    preview: (wanted) => previewChange(host, { file, history: readRun(file) }, wanted),
    writePrompt(role, text) {
      mkdirSync(join(host.promptFolder, 'retac'), { recursive: true });
      writeFileSync(join(host.promptFolder, 'retac', `${role}.md`), text);
    },
  };
}

export const settings = (node, values) => Object.entries(values).map(([path, value]) => ({ node, path, value }));

/** The calls since this was last asked, each check with the targets that it asked about. */
export const takeCalls = ({ calls }) =>
  calls
    .splice(0)
    .map(({ role, criteria }) =>
      criteria.length > 0 && role !== 'reason_check'
        ? `${role} ${criteria.map(({ target }) => target).join(' ')}`
        : role,
    );
