import { createWriteStream, existsSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import envPaths from 'env-paths';
import pLimit from 'p-limit';
import { EnvHttpProxyAgent, fetch } from 'undici';
import { codeOf, messageOf } from '../../errors';
import { sum } from '../../lists';
import { sha256Of, systemReason } from '../../storage/files';
import type { Report } from '../api';
import { publish } from './publish';

/** A model on the hub, pinned to its bytes where their digest is known. */
export interface Checkpoint {
  repository: string;
  revision: string;
  files: Record<string, { bytes: number; sha256?: string }>;
}

export interface WeightSource {
  checkpoint: Checkpoint;
  /** Replaces the per-user cache. */
  modelFolder?: string | undefined;
}

/** The run can go on without these weights. The message names no path or address, since it enters a record. */
export class WeightsUnavailable extends Error {}

export const checkpointFolder = ({ checkpoint, modelFolder }: WeightSource) =>
  join(modelFolder ?? join(envPaths('retac', { suffix: '' }).cache, 'models'), checkpoint.repository);

const UNWRITABLE = ['ENOSPC', 'EDQUOT', 'EFBIG', 'EACCES', 'EROFS', 'ENOTDIR'];

const megabytes = (bytes: number) => Math.ceil(bytes / 1e6);

async function fromHub({ repository, revision }: Checkpoint, name: string, method: 'GET' | 'HEAD') {
  const hub = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/$/, '');
  const timeout = method === 'HEAD' ? 10_000 : 120_000;
  const dispatcher = new EnvHttpProxyAgent({ headersTimeout: timeout, bodyTimeout: timeout });
  const response = await fetch(`${hub}/${repository}/resolve/${revision}/${name}`, { method, dispatcher });
  if (!response.ok) throw new Error(`the hub answered ${response.status}`);
  return response.body ?? [];
}

async function download(
  body: Awaited<ReturnType<typeof fromHub>>,
  file: string,
  bytes: number,
  onMegabyte: (done: number) => void,
) {
  async function* counted(chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>) {
    let received = 0;
    for await (const chunk of chunks) {
      const before = megabytes(received);
      received += chunk.length;
      if (received > bytes) throw new Error('the hub sent more than the published file');
      if (megabytes(received) > before) onMegabyte(megabytes(received));
      yield chunk;
    }
  }
  await pipeline(counted(body), createWriteStream(file, { flush: true }));
}

/** The shortest true cause: `fetch` wraps system errors, whose messages hold paths and addresses. */
function causeOf(error: unknown): string {
  if (!(error instanceof Error)) return messageOf(error);
  if (error.cause) return causeOf(error.cause);
  return 'code' in error && typeof error.code === 'string' ? error.code : error.message;
}

/** The path of one of a checkpoint's files, downloaded if it is missing, and checked against its digest. */
export async function weightFile(source: WeightSource, name: string, report: Report) {
  const { repository, files } = source.checkpoint;
  const pinned = files[name];
  if (!pinned) throw new Error(`${repository} has no file named ${name}.`);
  const file = join(checkpointFolder(source), name);
  const isPublished = async (path: string) => pinned.sha256 === undefined || (await sha256Of(path)) === pinned.sha256;
  if (existsSync(file) && (await isPublished(file))) return file;
  // The cache is ours to repair; a file in the user's own folder is not ours to replace.
  if (existsSync(file) && source.modelFolder) {
    throw new WeightsUnavailable(
      `${repository}/${name} in the model folder is not the published file. Replace it, or remove it to have it downloaded.`,
    );
  }
  try {
    await publish(file, async (draft) => {
      const progress = { message: `Downloading ${repository}`, total: megabytes(pinned.bytes) };
      await download(await fromHub(source.checkpoint, name, 'GET'), draft, pinned.bytes, (done) =>
        report({ ...progress, done }),
      );
      if (!(await isPublished(draft))) throw new Error('its checksum is wrong');
    });
    return file;
  } catch (error) {
    if (UNWRITABLE.includes(codeOf(error) ?? ''))
      throw new WeightsUnavailable(
        `${repository}/${name} could not be saved (${systemReason(error)}). ` +
          `It needs ${megabytes(pinned.bytes)} MB in the model folder: make room, or give another with --weights or the retac.weights setting.`,
      );
    throw new WeightsUnavailable(
      `${repository}/${name} could not be downloaded (${causeOf(error)}). ` +
        'Check the connection and rerun, set HF_ENDPOINT to a mirror, or give a folder that holds it with --weights or the retac.weights setting.',
    );
  }
}

/** How much of a checkpoint is still to be downloaded, and why it cannot be, if so. It downloads nothing. */
export async function hasWeights(source: WeightSource) {
  const missing = Object.entries(source.checkpoint.files).filter(
    ([name]) => !existsSync(join(checkpointFolder(source), name)),
  );
  const [first] = missing;
  const refusal = first && (await fromHub(source.checkpoint, first[0], 'HEAD').then(() => undefined, causeOf));
  return { megabytes: megabytes(sum(missing.map(([, { bytes }]) => bytes))), refusal };
}

// A network takes every core, and two jobs at once would each download and load it.
const oneAtATime = pLimit(1);

/** The job that runs a network, or says why its weights could not be had. */
export const withWeights =
  <Input, Output>(run: (input: Input, report: Report) => Promise<Output>) =>
  async (input: Input, report: Report): Promise<{ output?: Output; setback?: string }> => {
    try {
      return { output: await oneAtATime(() => run(input, report)) };
    } catch (error) {
      if (error instanceof WeightsUnavailable) return { setback: error.message };
      throw error;
    }
  };
