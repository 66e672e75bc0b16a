import { callOne, type Read } from '../../graph/graph';
import { repeatedIds } from '../../operations/steps';
import type { AgentContext } from '../agent';
import { evidenceNode, NATIVE, observationFaults, requirementNode } from './evidence';
import * as roles from './roles';
import type { Requirement } from './schemas';
import { isEdited, STAGE, type NativeState, type Round } from './state';

/** One look at all the frames, with no tools. */
export async function nativePass(context: AgentContext): Promise<NativeState> {
  const { graph, ask, task, options } = context;
  const must_answer = options.route === 'never';
  const effect = ask.role(roles.native, ({ requirements, evidence, candidate_answer }) => [
    ...repeatedIds([...requirements, ...evidence]),
    ...observationFaults(evidence, requirements, task.frames.length),
    ...(must_answer && task.answerIn(candidate_answer) === null ? ['candidate_answer must be your best guess'] : []),
  ]);
  const reply = await callOne(graph, effect, {
    id: 'native',
    stage: STAGE.native,
    kind: 'native',
    doing: 'Looking at the frames',
    inputs: () => ({ ...task.asked, frames: task.frames, frame_count: task.frames.length, must_answer }),
    describe({ requirements, evidence, candidate_answer }) {
      const settled = requirements.filter((one) => asSupported(one, evidence).status === 'SUPPORTED').length;
      const candidate = candidate_answer === null ? '' : `; suggests ${task.spell(candidate_answer)}`;
      return { summary: `${settled} of ${requirements.length} facts settled${candidate}` };
    },
  });
  const place = { stage: STAGE.native, from: reply };
  return {
    reply,
    requirements: reply.value.requirements.map((requirement) =>
      requirementNode(context, { ...place, id: requirement.id }, (read) =>
        asSupported(requirement, read(reply).evidence),
      ),
    ),
    evidence: reply.value.evidence.map(({ id, ...observation }) =>
      evidenceNode(context, { ...place, id, source: NATIVE }, { ...observation, tool_field: null }),
    ),
  };
}

/** A requirement counts as supported only while some evidence is for it. */
function asSupported(requirement: Requirement, evidence: readonly { requirement_id: string }[]): Requirement {
  if (requirement.status === 'UNRESOLVED' || evidence.some((one) => one.requirement_id === requirement.id))
    return requirement;
  return { ...requirement, status: 'UNRESOLVED', reason: 'It was marked as supported, but has no evidence.' };
}

export function standing({ requirements, evidence }: NativeState, read: Read) {
  const values = evidence.map((node) => node.value);
  return requirements.map((node) => asSupported(read(node), values));
}

/** Whether the question goes without a planner. By default, that is when the first look settled every requirement. */
export function skipsPlanning({ task, options }: AgentContext, native: NativeState) {
  if (options.route === 'never') return true;
  if (options.route === 'always' || options.planning === 'general') return false;
  const settled = standing(native, (node) => node.value).every(({ status }) => status === 'SUPPORTED');
  return settled && task.answerIn(native.reply.value.candidate_answer) !== null;
}

/** The candidate came from the same call as the evidence, so editing the evidence voids it. */
export const isVoided = (native: NativeState) => native.evidence.some(isEdited);

export const nativeAnswer = ({ task }: AgentContext, native: NativeState) =>
  isVoided(native) ? null : task.answerIn(native.reply.value.candidate_answer);

/** The native state for this round: evidence that failed is retired, and its requirement is open again. */
export function retained(context: AgentContext, first: NativeState, past: readonly Round[]): NativeState {
  const last = past.at(-1);
  const before = last?.native ?? first;
  const retired = before.evidence.filter(({ value }) => last?.recovery.value.retired.includes(value.id));
  const evidence = before.evidence.filter((node) => !retired.includes(node));
  const requirements = before.requirements.map((node) => {
    const { id } = node.value;
    if (!last || !retired.some(({ value }) => value.requirement_id === id)) return node;
    return requirementNode(context, { id, stage: STAGE.native, from: last.recovery }, (read) => ({
      ...read(node),
      status: 'UNRESOLVED',
      reason: `Its evidence failed a check: ${read(last.recovery).diagnosis}`,
    }));
  });
  context.graph.keep([...requirements, ...evidence]);
  return { ...before, requirements, evidence };
}
