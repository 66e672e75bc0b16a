import { randomBytes, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join, parse, resolve } from 'node:path';
import * as z from 'zod';
import type { Agent } from '../agents/agent';
import type { RunOptions } from '../agents/options';
import { findAgent } from '../agents/registry';
import { FORMAT_VERSION, type BranchEntry, type Header } from '../graph/entries';
import { createRun, runExists, RunWriter } from '../storage/run-writer';
import { letter } from '../text';
import { parseInput } from '../validation';
import { madeByAll, modelsOf, requireEndpoints } from './casting';
import { execute, type RunHooks } from './execute';
import { DEFAULT_FRAMES, loadFrames } from './frames';
import { recordedPath, runFolderOf, storeOf, type Host } from './host';
import { PreludeStream } from './prelude';
import { changedOptions, OptionChanges, todaysTemplates } from './settings';
import { closingTools, todaysTools } from './tools';

export const FIRST_BRANCH = 'main';

const UNSAMPLED = { frames: [], fingerprint: '', warnings: [] };

export const Asking = z.object({
  media: z.array(z.string()).min(1),
  question: z.string().trim().min(1, 'it is empty').max(20_000),
  choices: z.array(z.string().trim().min(1, 'it is empty').max(2000)).max(26).default([]),
  agent: z.string().default('retac'),
  frames: z.number().default(DEFAULT_FRAMES),
  /** The run file to create. By default a new name under `.retac/runs`. */
  out: z.string().optional(),
  options: OptionChanges.optional(),
});
export type Asking = z.input<typeof Asking>;

/** Answers a question in a new run file. Bad input is refused before the file is made or anything is spent. */
export const startRun = (host: Host, asking: Asking, hooks: RunHooks = {}) =>
  closingTools(host, start(host, asking, hooks));

async function start(host: Host, asking: Asking, hooks: RunHooks) {
  const { media, question, frames, out, ...rest } = parseInput(
    Asking,
    asking,
    'The question cannot be asked',
    'Correct it and ask again.',
  );
  const choices = withoutLetters(rest.choices);
  const agent = findAgent(rest.agent);
  const options = changedOptions(host, agent, { question, choices }, rest.options);
  const { templates, texts } = todaysTemplates(host, agent);
  await requireEndpoints(host, modelsOf(options));
  if (out !== undefined && existsSync(out)) throw runExists(out);

  const file = resolve(out ?? join(runFolderOf(host), freshName(media)));
  const header = headerFor(file, agent, { question, choices, media, sampling: UNSAMPLED, trial: 0 });
  const main = unedited({ id: FIRST_BRANCH, parent: null, label: 'first run', options, templates });
  const prelude = hooks.onPrelude && new PreludeStream(host, { file, header, branch: main }, hooks);
  header.sampling = await loadFrames(media, frames, {
    store: storeOf(host),
    worker: host.worker,
    signal: hooks.signal,
    report(progress) {
      prelude?.report(progress);
      hooks.onProgress?.({ ...progress, partial: undefined });
    },
  }).finally(() => prelude?.end());
  main.options = { ...options, tools: await todaysTools(host, undefined, hooks.signal) };
  if (out !== undefined) storeOf(host).noteBorrower(file);
  createRun(file, header, [...texts, main]);

  const writer = new RunWriter(file);
  try {
    return await execute(host, writer, main, hooks);
  } finally {
    writer.close();
  }
}

/** `media` is given as paths. */
export const headerFor = (
  file: string,
  { name, stages, checkedStages }: Agent,
  asked: Pick<Header, 'question' | 'choices' | 'media' | 'sampling' | 'trial' | 'truth'>,
): Header => ({
  format: 'retac-run',
  version: FORMAT_VERSION,
  id: randomUUID(),
  created: new Date().toISOString(),
  agent: name,
  stages,
  checkedStages,
  ...asked,
  media: asked.media.map((path) => recordedPath(file, path)),
});

/** A branch with no edit and no retake. */
export const unedited = (
  branch: Pick<BranchEntry, 'id' | 'parent' | 'label' | 'templates'> & { options: RunOptions },
): BranchEntry => ({
  type: 'branch',
  ...branch,
  created: new Date().toISOString(),
  madeBy: madeByAll(modelsOf(branch.options)),
  edits: [],
  retakes: [],
});

/** Choices pasted from a benchmark come as "A. table". */
function withoutLetters(choices: string[]) {
  const bare = choices.map((choice, index) => new RegExp(`^\\(?${letter(index)}[.):]\\s+(.+)$`, 's').exec(choice)?.[1]);
  return bare.every((choice) => choice !== undefined) ? bare : choices;
}

function freshName([first = '']: string[]) {
  const stem = parse(resolve(first)).name.slice(0, 40);
  const stamp = new Date().toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
  return `${stem}-${stamp}-${randomBytes(2).toString('hex')}.retac`;
}
