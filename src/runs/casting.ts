// Which model plays each role.
import type { Agent } from '../agents/agent';
import type { RunOptions } from '../agents/options';
import { rulesOf } from '../agents/registry';
import { digestOf } from '../graph/digest';
import { unique } from '../lists';
import type { Cast } from '../models/ask';
import type { Endpoint } from '../models/endpoint/endpoint';
import { EndpointModel, type Surroundings } from '../models/endpoint/endpoint-model';
import type { Serving } from '../models/llama-server';
import { RuleModel } from '../models/rule-model';
import { madeBy, RULES } from '../models/names';
import { ModelSpec } from '../models/spec';
import type { Host } from './host';

export function casting(
  host: Host,
  agent: Agent,
  options: RunOptions,
  surroundings: Omit<Surroundings, 'endpoint'> & Serving,
): Cast['modelFor'] {
  const endpoints = host.traffic?.endpoints ?? new Map<string, Promise<Endpoint>>();
  const endpoint = (spec: ModelSpec) => {
    const opened = endpoints.get(digestOf(spec)) ?? openEndpoint(host, spec, surroundings);
    endpoints.set(digestOf(spec), opened);
    return opened;
  };
  return (role, using) => {
    const spec = using === undefined ? (options.roleModels[role] ?? options.model) : ModelSpec.parse(using);
    return spec.name === RULES
      ? new RuleModel(rulesOf(agent), host.traffic)
      : new EndpointModel(spec, { ...surroundings, endpoint });
  };
}

export async function openEndpoint(host: Host, spec: ModelSpec, serving: Serving) {
  // The client is large, and runs by the rules never need it.
  const { Endpoint } = await import('../models/endpoint/endpoint');
  return new Endpoint(await host.models.connection(spec, serving), host.traffic);
}

export const modelsOf = (options: RunOptions, retakes: readonly { using?: unknown }[] = []) => [
  options.model,
  ...Object.values(options.roleModels),
  ...retakes.flatMap(({ using }) => ModelSpec.safeParse(using).data ?? []),
];

export const madeByAll = (models: readonly ModelSpec[]) => unique(models.map(madeBy)).join(' + ');

/** Throws, before anything is written, if a model has no address. */
export async function requireEndpoints(host: Host, models: readonly ModelSpec[]) {
  for (const spec of models) if (spec.name !== RULES) await host.models.require(spec);
}
