import { join } from 'node:path';
import { TOOLS } from './paths';
import { serve } from './program';

export const EYES = ['--mmproj', join(TOOLS, 'blind-model/mmproj.gguf')];

/** Starts llama.cpp for this test, and gives the model's profile. It is slow, and loops, so its replies are cut off early. */
export async function serveBlindModel(...flags) {
  const fixed = [
    '-m',
    join(TOOLS, 'blind-model/model.gguf'),
    '--host',
    '127.0.0.1',
    '--parallel',
    '1',
    '--threads',
    '1',
  ];
  const argsFor = (port) => [...fixed, '--port', port, ...flags];
  const { origin } = await serve(join(TOOLS, 'llama/bin/llama-server'), argsFor, ({ ok }) => ok);
  return { baseUrl: `${origin}/v1`, maxTokens: 12, seed: 1, imageSize: 112 };
}
