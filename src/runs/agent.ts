import { findAgent } from '../agents/registry';
import { inputError } from '../errors';
import type { Header } from '../graph/entries';
import { STATUS_MEANING } from './wording';

/** The agent that can replay a run. Every edit, rerun, retake and experiment has to ask for it. */
export function agentOf({ agent, imported }: Header) {
  if (imported !== undefined) throw inputError(STATUS_MEANING.IMPORTED, 'To change it, run its own agent again.');
  return findAgent(agent);
}
