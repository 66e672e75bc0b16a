import { callOne } from '../../graph/graph';
import { repeatedIds } from '../../operations/steps';
import { brief } from '../../text';
import type { AgentContext } from '../agent';
import { isVoided } from './native';
import * as roles from './roles';
import {
  activeEvidence,
  allRequirements,
  needOf,
  STAGE,
  type Attempt,
  type Gathered,
  type NativeState,
  type Round,
} from './state';

export function reason({ graph, ask, task }: AgentContext, state: Gathered, past: readonly Round[]) {
  const last = past.at(-1);
  return callOne(
    graph,
    ask.role(roles.reasoner, ({ claims }) => repeatedIds(claims)),
    {
      id: 'reasoning',
      stage: STAGE.reasoning,
      kind: 'reasoning',
      doing: 'Reasoning',
      attempt: past.length,
      inputs: (read) => ({
        ...task.asked,
        frames: [],
        requirements: allRequirements(state).map(read).map(needOf),
        evidence: activeEvidence(state).map(read),
        earlier_rounds: past.map(({ reasoning, recovery }) => {
          const { claims, candidate_answer } = read(reasoning);
          return { claims, candidate_answer, recovery: read(recovery) };
        }),
        revision: last ? read(last.recovery) : null,
      }),
      describe: ({ candidate_answer, conflicts }) =>
        candidate_answer === null
          ? { summary: brief(['No answer', ...conflicts].join(': ')), tone: 'doubt' }
          : { summary: brief(`Answer ${task.spell(candidate_answer)}`) },
    },
  );
}

/** The last round's answer or, failing that, the latest earlier candidate. */
export function latestAnswer({ task }: AgentContext, native: NativeState, rounds: readonly Attempt[]) {
  const candidates = [...(isVoided(native) ? [] : [native.reply]), ...rounds.map(({ reasoning }) => reasoning)];
  return (
    candidates.map(({ value }) => task.answerIn(value.candidate_answer)).findLast((answer) => answer !== null) ?? null
  );
}
