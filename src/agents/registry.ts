import { inputError } from '../errors';
import type { Agent } from './agent';
import { cotAgent, directAgent } from './baselines/agents';
import { gcaAgent } from './gca/agent';
import { retacAgent } from './retac/agent';

export const AGENTS: readonly Agent[] = [retacAgent, gcaAgent, directAgent, cotAgent];

/** The operations that some agent has besides the common ones. */
export const AGENT_OPERATIONS = AGENTS.flatMap(({ operations = [] }) => operations);

export function findAgent(name: string) {
  const agent = AGENTS.find((known) => known.name === name);
  if (agent) return agent;
  throw inputError(`There is no agent "${name}".`, `This release has ${AGENTS.map((known) => known.name).join(', ')}.`);
}

export function rulesOf({ name, rules }: Agent) {
  if (rules) return rules;
  throw inputError(
    `The built-in rules cannot play the ${name} agent.`,
    'Choose a model: --model NAME --base-url URL, or "ReTAC: Choose Model" in the editor.',
  );
}
