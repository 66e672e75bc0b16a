import { inputError } from '../errors';
import type { Agent } from './agent';
import { retacAgent } from './retac/agent';

export const AGENTS: readonly Agent[] = [retacAgent];

export function findAgent(name: string) {
  const agent = AGENTS.find((known) => known.name === name);
  if (agent) return agent;
  throw inputError(`There is no agent "${name}".`, `This release has ${AGENTS.map((known) => known.name).join(', ')}.`);
}
