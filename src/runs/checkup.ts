// Checks what runs depend on, without running one.
import { accessSync, constants, existsSync, statfsSync } from 'node:fs';
import { messageOf } from '../errors';
import { requireLlamaServer } from '../models/llama-server';
import { probe } from '../models/probe';
import { readProfiles } from '../models/profiles';
import { RULES } from '../models/names';
import { DETR, OWLV2 } from '../operations/detection/checkpoints';
import type { OperationSettings } from '../operations/operation';
import { DEPTH_ANYTHING, MOGE } from '../operations/reconstruction/checkpoints';
import { helpOn } from '../operations/reconstruction/colmap/program';
import { cannotWrite } from '../storage/files';
import { count, listed } from '../text';
import { openEndpoint } from './casting';
import { storeOf, type Host } from './host';

/** `optional`: only the feature that the name gives goes without. */
export interface Finding {
  name: string;
  state: 'ok' | 'optional' | 'fault';
  detail: string;
}

const NETWORKS = [
  ['DETR, for common objects', DETR, 'fault'],
  ['OWLv2, for other objects', OWLV2, 'optional'],
  ['Depth Anything 3, for geometry', DEPTH_ANYTHING, 'optional'],
  ['MoGe-2, for metric scale', MOGE, 'optional'],
] as const;

const finding = (name: string, ifNot: Finding['state'], check: () => Promise<string> | string) =>
  Promise.resolve()
    .then(check)
    .then(
      (detail): Finding => ({ name, state: 'ok', detail }),
      (error: unknown): Finding => ({ name, state: ifNot, detail: messageOf(error) }),
    );

function checkFolder(host: Host) {
  const { root } = storeOf(host);
  const folder = existsSync(root) ? root : host.folder;
  try {
    accessSync(folder, constants.W_OK);
  } catch (error) {
    throw cannotWrite(folder, error);
  }
  const { bavail, bsize } = statfsSync(folder);
  if (bavail * bsize < 1e8) throw new Error(`${folder} has under 100 MB free. Free some, or try "retac gc".`);
  return `${((bavail * bsize) / 1e9).toFixed(1)} GB free`;
}

async function checkModel(host: Host, model: string, signal: AbortSignal | undefined) {
  if (model === RULES) return 'The built-in rules need no endpoint.';
  const spec = host.models.spec(model);
  const probed = await probe(await openEndpoint(host, spec, { frames: [], signal }), spec.name, signal);
  if (!probed.sees) throw new Error(probed.finding);
  return probed.finding;
}

/** Asking for a list costs nothing, unlike showing each model a picture. */
async function checkEndpoint(host: Host, profile: string | undefined, signal: AbortSignal | undefined) {
  const spec = profile === undefined ? { name: 'any' } : host.models.spec(profile);
  const names = await (await openEndpoint(host, spec, { frames: [], signal })).listModels(signal);
  return `It lists ${count(names.length, 'model')}. Add --model NAME to show one a picture.`;
}

export interface Checkup extends Pick<OperationSettings, 'device'> {
  /** It is sent one small request. Without it, each endpoint that the user has set is asked for its models. */
  model?: string | undefined;
  hasAddress: boolean;
}

export async function checkUp(host: Host, { model, hasAddress, device = 'auto' }: Checkup, signal?: AbortSignal) {
  const { worker, modelFolder, tools } = host;
  let profiles: string[] = [];
  const ofProfiles = await finding('Model profiles', 'fault', () => {
    profiles = [...readProfiles().keys()];
    return listed(profiles) || 'None';
  });
  const ofEndpoint = (profile?: string) =>
    finding(`Endpoint${profile ? ` of ${profile}` : ''}`, 'fault', () => checkEndpoint(host, profile, signal));
  const findings = await Promise.all([
    finding('Workspace', 'fault', () => checkFolder(host)),
    finding('Video and images', 'fault', () => worker.call('media.versions', undefined, { signal })),
    finding('Inference', 'fault', async () => `On ${await worker.call('perception.device', device, { signal })}`),
    ...NETWORKS.map(([name, checkpoint, ifNot]) =>
      finding(name, ifNot, async () => {
        const { megabytes, refusal } = await worker.call('perception.weights', { checkpoint, modelFolder }, { signal });
        if (refusal) throw new Error(`It cannot be downloaded (${refusal}). Set HF_ENDPOINT, or give --weights.`);
        return megabytes === 0 ? 'Downloaded' : `${megabytes} MB will be downloaded on first use`;
      }),
    ),
    finding(
      'COLMAP, for geometry',
      'optional',
      async () => /COLMAP \S+/.exec(await helpOn('help', signal))?.[0] ?? 'Found',
    ),
    finding('llama.cpp, for --model local', 'optional', () => requireLlamaServer(process.env).then(() => 'Found')),
    ...(model === undefined
      ? [...(hasAddress ? [undefined] : []), ...profiles].map(ofEndpoint)
      : [finding(`Model ${model}`, 'fault', () => checkModel(host, model, signal))]),
    ...(tools
      ? [
          finding('Your tools', 'fault', async () =>
            listed((await tools.catalogue(signal)).tools.map(({ name }) => name)),
          ),
        ]
      : []),
  ]);
  return [...findings, ofProfiles];
}
