import { desk, scriptWith } from '../../support/desk';
import { ROOM, scriptedGca, trueDetector } from '../../support/scripted-gca';

/** A desk whose `ask` puts one of the sample's questions to GCA. `roles` replaces some replies, as in `scriptWith`. */
export async function gcaDesk(roles = {}, tools = {}) {
  const at = await desk({ script: scriptWith(roles, scriptedGca()), tools: { ...trueDetector, ...tools } });
  const ask = ({ question, choices }, options) =>
    at.ask({ question, choices, media: [ROOM], agent: 'gca', ...options });
  return { ...at, ask };
}

/** The operations that a branch ran, and did not reuse. */
export const operationsRun = ({ view }) =>
  view.nodes
    .filter(({ effect, state }) => effect?.paid === false && ['ran', 'recomputed'].includes(state))
    .map(({ effect }) => effect.name)
    .sort();

export const step = (id, operation, args = {}) => ({ id, operation, arguments: args });

/** A solver that takes these steps, and then answers. */
export const solving = (steps) => (_, index) => (index === 0 ? { steps } : { candidate_answer: 'A' });
