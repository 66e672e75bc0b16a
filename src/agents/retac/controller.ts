import type { Result } from '../../graph/entries';
import type { AgentContext } from '../agent';
import { nativeAnswer, nativePass, retained, skipsPlanning } from './native';
import { perceive } from './perception';
import { declinesTools, planFor } from './planning';
import { latestAnswer, reason } from './reasoning';
import { recoveryFor } from './recovery';
import type { Round } from './state';
import { verify } from './verification';

/** Every round asks for everything again. The graph reuses what is unchanged, which is what makes recovery selective. */
export async function retac(context: AgentContext): Promise<Result> {
  const first = await nativePass(context);
  const direct: Result = { status: 'DIRECT', answer: nativeAnswer(context, first), recoveries: 0 };
  if (direct.answer !== null && skipsPlanning(context, first)) return direct;

  const past: Round[] = [];
  for (;;) {
    context.graph.beginRound(past.length);
    const native = retained(context, first, past);
    const plan = await planFor(context, native, past);
    if (direct.answer !== null && declinesTools(context, plan, past)) return direct;
    const acquisitions = await perceive(context, { native, plan }, past);
    const reasoning = await reason(context, { native, plan, acquisitions }, past);
    const attempt = { native, plan, acquisitions, reasoning };

    const verification = await verify(context, attempt, past);
    const ending = { answer: latestAnswer(context, first, [...past, attempt]), recoveries: past.length };
    if (!verification.failed) {
      if (context.task.answerIn(reasoning.value.candidate_answer) !== null) return { status: 'VERIFIED', ...ending };
      return { status: 'UNVERIFIED', ...ending, note: 'The checks passed, but the last round gave no answer.' };
    }

    const { recovery, note } = recoveryFor(context, attempt, verification.failed, context.options.budget - past.length);
    if (!recovery) return { status: 'UNVERIFIED', ...ending, note };
    past.push({ ...attempt, verification, recovery });
  }
}
