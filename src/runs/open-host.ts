// A host outside the editor: for a command, or for a script.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { inputError } from '../errors';
import { ModelDirectory } from '../models/directory';
import { ToolServer } from '../operations/remote/server';
import { Worker } from '../worker/client';
import type { Host } from './host';

/** The folder of the built bundles. This module is bundled into dist/chunks. */
export const DIST = fileURLToPath(new URL('..', import.meta.url));

export interface HostSettings {
  /** Where `.retac` is kept. The current folder by default. */
  folder?: string;
  /** An OpenAI-compatible endpoint, instead of `OPENAI_BASE_URL` or a profile's. */
  baseUrl?: string;
  /** A folder of templates, instead of `.retac/prompts`. */
  prompts?: string;
  /** Where weights are kept, instead of the shared cache. */
  weights?: string;
  /** The address or the command of an MCP server. */
  tools?: string;
  /** How many seconds that server may stay silent. */
  toolTimeout?: number;
}

/** `addressRemedy` says how this interface gives an endpoint. Nothing starts until it is needed. */
export function openHost(
  { baseUrl, prompts, weights, tools, toolTimeout, ...rest }: HostSettings,
  addressRemedy: string,
): Host {
  if (prompts !== undefined && !existsSync(prompts))
    throw inputError(`The prompt folder ${prompts} does not exist.`, '"retac prompts --out FOLDER" makes one.');
  const folder = resolve(rest.folder ?? '.');
  const remedies = {
    address: `${addressRemedy}, set OPENAI_BASE_URL, or add a model profile.`,
    key: 'Set % and rerun.',
  };
  return {
    folder,
    worker: new Worker(resolve(DIST, 'worker.js')),
    models: new ModelDirectory({ baseUrl, environment: process.env, remedies }),
    promptFolder: prompts && resolve(prompts),
    modelFolder: weights && resolve(weights),
    tools: tools ? new ToolServer({ address: tools, folder, timeoutSeconds: toolTimeout }) : undefined,
  };
}

export async function closeHost({ worker, models, tools }: Host) {
  worker.stop();
  models.close();
  await tools?.close();
}
