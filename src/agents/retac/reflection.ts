import { only } from '../../graph/graph';
import type { AgentContext } from '../agent';
import type { Stage } from './criteria';
import * as roles from './roles';
import type { Reflection, Verdict } from './schemas';
import { activeEvidence, allRequirements, needOf, type Attempt } from './state';

const WHOLE = { criterion: 'whole_run', target: 'answer' };

const verdictOf = ({ decision, reason }: Reflection): Verdict => ({
  ...WHOLE,
  result: decision === 'ACCEPT' ? 'PASS' : 'FAIL',
  reason,
  by: 'model',
  proposal:
    decision === 'ACCEPT' ? null : { action: 'RESTART', targets: [], diagnosis: reason, revision: 'Start again.' },
  upstream_concern: null,
});

/** In place of the three stages: one decision over the whole round, which does not say where a fault lies. */
export const reflection = (
  { ask, task }: AgentContext,
  attempt: Attempt,
): Stage<roles.InputsOf<typeof roles.generalReflection>> => ({
  name: 'reflection',
  effect: ask.shared(roles.generalReflection, { merge: only, split: (reply) => [verdictOf(reply)] }),
  criteria: [
    {
      ...WHOLE,
      subject: attempt.reasoning,
      inputs: (read) => ({
        ...task.asked,
        frames: task.frames,
        requirements: allRequirements(attempt).map(read).map(needOf),
        steps: attempt.plan.steps.map(read),
        evidence: activeEvidence(attempt).map(read),
        reasoning: read(attempt.reasoning),
      }),
    },
  ],
});
