// Whether this machine can answer an evaluation's questions. Nothing is contacted.
import { RunOptions } from '../../agents/options';
import { inputError } from '../../errors';
import { digestOf } from '../../graph/digest';
import { isLocalName } from '../../models/local';
import { RULES } from '../../models/names';
import { type ModelSpec } from '../../models/spec';
import { modelsOf, requireEndpoints } from '../../runs/casting';
import type { Host } from '../../runs/host';
import { Answerer } from './answerer';
import { countsTokens } from './governor';
import type { Caps } from './request';

/** Throws if a model has no address, or a cap could not be kept. */
export async function answererFor(...[host, experiment, limits, hooks]: ConstructorParameters<typeof Answerer>) {
  const models = experiment.manifest.variants.flatMap(({ options }) => modelsOf(RunOptions.parse(options)));
  await requireEndpoints(host, models);
  for (const spec of models) await requireSameExtras(host, spec);
  if (!host.tools && experiment.manifest.variants.some(({ options }) => options.tools !== undefined))
    throw inputError('This evaluation uses a tool server.', 'Name it, with --tools or in the settings.');
  await requireWorstCases(host, models, limits.caps);
  return new Answerer(host, experiment, limits, hooks);
}

/** A profile's extra request fields are recorded only as a digest, and another machine's profile may differ. */
async function requireSameExtras({ models }: Host, spec: ModelSpec) {
  if (spec.profile === undefined) return;
  const { extra } = await models.connection(spec);
  if ((extra && digestOf(extra)) === spec.extraDigest) return;
  throw inputError(`The profile ${spec.profile} has other "extra" fields here.`, 'Make it the same on every machine.');
}

/** Throws if a cap is set for which some model's worst case is not known. */
async function requireWorstCases({ models }: Host, specs: readonly ModelSpec[], caps: Caps) {
  for (const spec of countsTokens(caps) ? specs : []) {
    const isFree = isLocalName(spec.name);
    if (spec.name === RULES || (isFree && caps.tokens === undefined)) continue;
    const remedy = 'Add that to its profile (see docs/models.md), or cap calls instead.';
    if (spec.maxTokens === undefined)
      throw inputError(`No cap on tokens or money can hold while ${spec.name} has no maxTokens.`, remedy);
    if (caps.dollars !== undefined && !isFree && !(await models.connection(spec)).prices)
      throw inputError(`No cap on money can hold while ${spec.name} has no prices.`, remedy);
  }
}
