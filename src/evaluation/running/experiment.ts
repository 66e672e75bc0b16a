// From a request to everything that decides its results. Nothing is written or spent here.
import { resolve } from 'node:path';
import * as z from 'zod';
import { version } from '../../../package.json';
import { findAgent } from '../../agents/registry';
import { inputError } from '../../errors';
import { groupBy } from '../../lists';
import { DETR, OWLV2 } from '../../operations/detection/checkpoints';
import { madeByAll, modelsOf } from '../../runs/casting';
import { recordedPath, type Host } from '../../runs/host';
import { changedOptions, todaysTemplates } from '../../runs/settings';
import { todaysTools } from '../../runs/tools';
import type { Question } from '../benchmark';
import { findBenchmark } from '../benchmarks/registry';
import { MANIFEST_FILE, type Manifest, type Variant } from '../format';
import { folderOf, readManifest } from '../read';
import { choose, requireKnown } from './choosing';
import { digestQuestions } from './media';
import { Correction } from './oracle';
import { Caps, type Request } from './request';

/** What running needs beyond the manifest. Stored ones must open in every later release. */
export const Inputs = z.object({
  version: z.literal(1),
  /** The templates, by digest. */
  texts: z.record(z.string(), z.string()),
  /** Each question's id, and a digest of what it asks. */
  asked: z.array(z.tuple([z.string(), z.string()])),
  edits: z.array(Correction),
  /** The evaluation that calls are copied from, relative to this one. */
  reuse: z.string().nullable(),
  /** Those that it was last run under. */
  caps: Caps.default({}),
});
export type Inputs = z.infer<typeof Inputs>;

export interface Experiment {
  folder: string;
  manifest: Manifest;
  inputs: Inputs;
}

export const RELEASE = version;

export async function planExperiment(host: Host, request: Request, signal?: AbortSignal) {
  const { data, media, frames, trials, reuse } = request;
  const folder = resolve(request.out);
  const relative = (path: string) => recordedPath(resolve(folder, MANIFEST_FILE), path);
  const benchmark = findBenchmark(request.benchmark);
  const { variants, texts, server } = await variantsFor(host, request, signal);
  if (reuse !== undefined) readManifest(folderOf(reuse));

  const all = await benchmark.read(data, media);
  const idsOf = (questions: Question[]) => questions.map(({ id }) => id);
  const corrected = request.edits.map(({ question }) => question);
  requireKnown(corrected, idsOf(all), 'edited question', 'Give edits that were made on this benchmark.');
  const questions = choose(all, request);
  const digests = await digestQuestions(
    questions,
    'Point --media at its folder, or choose other questions with --ids.',
  );

  const manifest: Manifest = {
    format: 'retac-evaluation',
    version: 1,
    created: new Date().toISOString(),
    benchmark: benchmark.name,
    data: relative(data),
    media: media === undefined ? null : relative(media),
    frames,
    trials,
    questions: idsOf(questions),
    variants,
    versions: {
      retac: RELEASE,
      ...Object.fromEntries([DETR, OWLV2].map(({ repository, revision }) => [repository, revision.slice(0, 7)])),
      ...(server && { [`tools: ${server.name}`]: server.version }),
    },
    oracle: request.edits.length > 0,
  };
  const inputs: Inputs = {
    version: 1,
    texts,
    asked: questions.map(({ id }) => [id, digests.get(id) ?? '']),
    edits: request.edits,
    reuse: reuse === undefined ? null : relative(folderOf(reuse)),
    caps: request.caps,
  };
  return { experiment: { folder, manifest, inputs } satisfies Experiment, questions };
}

async function variantsFor(host: Host, request: Request, signal: AbortSignal | undefined) {
  const methods = request.variants.length > 0 ? request.variants : [{ name: request.agent }];
  const [repeated] = [...groupBy(methods, ({ name }) => name)].find(([, same]) => same.length > 1) ?? [];
  if (repeated !== undefined) throw inputError(`Two variants are named "${repeated}".`, 'Give each its own name.');
  const server = await todaysTools(host, methods[0]?.base?.tools, signal);
  if (server?.unreachable !== undefined)
    throw inputError(`The tool server does not answer (${server.unreachable}).`, 'Start it, or leave out --tools.');

  const agentOf = ({ agent = request.agent }: (typeof methods)[number]) => findAgent(agent);
  const plays = (method: (typeof methods)[number], role: string) =>
    agentOf(method).roles.some(({ name }) => name === role);
  const texts: Inputs['texts'] = {};
  const variants = methods.map((method): Variant => {
    const agent = agentOf(method);
    // A role's model is for the agents that have that role. One that none has is left in, to be refused.
    const shared = Object.entries(request.options.roleModels ?? {}).filter(
      ([role]) => plays(method, role) || !methods.some((other) => plays(other, role)),
    );
    const roleModels = { ...Object.fromEntries(shared), ...method.options?.roleModels };
    const changes = { ...request.options, ...method.options, roleModels };
    const options = { ...changedOptions(host, agent, undefined, changes, method.base), tools: server };
    const today = todaysTemplates(host, agent);
    for (const { digest, text } of today.texts) texts[digest] = text;
    const { templates } = today;
    return { name: method.name, agent: agent.name, madeBy: madeByAll(modelsOf(options)), options, templates };
  });
  return { variants, texts, server };
}
