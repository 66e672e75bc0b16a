// `local[:REPO or FILE]`: a model that llama.cpp serves on this machine.
import { readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { inputError } from '../errors';
import { digestOf } from '../graph/digest';
import { cannotRead } from '../storage/files';
import type { ModelSpec } from './spec';

export const LOCAL = 'local';
export const DEFAULT_REPOSITORY = 'Qwen/Qwen3-VL-2B-Instruct-GGUF';

export const isLocalName = (name: string) => name === LOCAL || name.startsWith(`${LOCAL}:`);
export const isRepository = (text: string) => /^\w[\w.-]*\/\w[\w.-]*(:[\w.-]+)?$/.test(text) && !isWeights(text);
const isWeights = (text: string) => /\.gguf$/i.test(text);

export interface LocalModel {
  /** What a run records. It holds no path, so a run file cannot say what to load. */
  spec: ModelSpec;
  /** What tells llama-server to load it. */
  flags: string[];
}

export function localModel(name: string): LocalModel {
  const source = name.slice(LOCAL.length + 1) || DEFAULT_REPOSITORY;
  if (isRepository(source)) return { spec: { name: `${LOCAL}:${source}` }, flags: ['--hf-repo', source] };
  if (!isWeights(source))
    throw inputError(`"${source}" is no repository or GGUF file.`, 'Write local:OWNER/NAME or local:FILE.gguf.');

  // A shell expands no tilde after "local:".
  const file = resolve(source.replace(/^~(?=[\\/])/, homedir));
  try {
    const encoder = encoderBeside(file);
    // Hashing gigabytes would take too long. A changed file gives other keys, so none of its old replies is reused.
    const stamps = [file, ...(encoder ? [encoder] : [])].map((path) => {
      const { size, mtimeMs } = statSync(path);
      return [size, mtimeMs];
    });
    return {
      spec: { name: `${LOCAL}:${basename(file)}`, extraDigest: digestOf(stamps) },
      flags: ['--model', file, ...(encoder ? ['--mmproj', encoder] : [])],
    };
  } catch (error) {
    throw cannotRead(file, error);
  }
}

/** The image encoder. Among several models' encoders, the one whose name has most in common with this model's. */
function encoderBeside(file: string) {
  const wordsOf = (name: string) => name.toLowerCase().split(/[^a-z0-9]+/);
  const own = wordsOf(basename(file));
  const likeness = (name: string) =>
    wordsOf(name).filter((word) => own.includes(word) && !/^(b?f\d+|q\d|0)$/.test(word)).length;
  const [best] = readdirSync(dirname(file))
    .filter((name) => /^mmproj.*\.gguf$/i.test(name))
    .sort((a, b) => likeness(b) - likeness(a));
  return best && join(dirname(file), best);
}
