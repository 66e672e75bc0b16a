import * as z from 'zod';
import { differences } from '../../graph/difference';
import { callOne, type Read } from '../../graph/graph';
import { repeatedIds } from '../../operations/steps';
import type { Toolbox } from '../../operations/toolbox';
import { brief, count } from '../../text';
import type { AgentContext } from '../agent';
import { requirementNode } from './evidence';
import { settledCandidate, standing } from './native';
import { reconcile } from './reconcile';
import * as roles from './roles';
import { PlanReply, Step, type Need } from './schemas';
import { isEdited, needOf, STAGE, type NativeState, type Plan, type Round } from './state';

export async function planFor(context: AgentContext, native: NativeState, past: readonly Round[]): Promise<Plan> {
  const last = past.at(-1);
  if (last && last.recovery.value.action !== 'REPLAN') {
    context.graph.keep([last.plan.reply, ...last.plan.added, ...last.plan.steps]);
    return last.plan;
  }
  // Only an edit brings a settled question this far: it needs new reasoning, and nothing acquired.
  const isSettled = !last && settledCandidate(context, native) !== null;
  const reply = isSettled ? emptyPlan(context, native) : await askPlanner(context, native, past);
  const steps = stepNodes(context, reply, last);
  return { reply, steps, added: addedRequirements(context, reply, steps, last) };
}

const planSpec = {
  id: 'plan',
  stage: STAGE.plan,
  kind: 'plan',
  describe: ({ steps }: PlanReply) => ({
    summary: steps.length === 0 ? 'Nothing to acquire' : count(steps.length, 'step'),
  }),
};

const emptyPlan = ({ graph }: AgentContext, native: NativeState) =>
  graph.derive<PlanReply>({
    ...planSpec,
    compute(read) {
      native.requirements.forEach(read);
      return { added_requirements: [], steps: [] };
    },
  });

export const planFaults = (
  { steps, added_requirements }: PlanReply,
  tools: Toolbox,
  given: readonly Need[],
  older: readonly Need[] = [],
) => {
  const known = [...given, ...added_requirements];
  const unknownTargets = steps.flatMap(({ id, targets }) =>
    targets
      .filter((target) => ![...known, ...older].some((need) => need.id === target))
      .map((target) => `${id} targets ${target}, which is not a requirement`),
  );
  return [...repeatedIds(known), ...tools.faults(steps), ...unknownTargets];
};

function askPlanner({ graph, ask, task, tools }: AgentContext, native: NativeState, past: readonly Round[]) {
  const last = past.at(-1);
  // The endpoint is told each operation's arguments; `planFaults` holds the reply to them.
  const args = z
    .custom<Step['arguments']>((value) => Step.shape.arguments.safeParse(value).success)
    .meta({ anyOf: tools.argumentSchemas() });
  const reply = PlanReply.extend({ steps: z.array(Step.extend({ arguments: args })).max(100) });
  const effect = ask.role({ ...roles.planner, reply }, (plan, { requirements, old_plan }) =>
    planFaults(plan, tools, requirements, old_plan?.added_requirements),
  );
  const oldPlan = ({ added, steps }: Plan, read: Read) => ({
    added_requirements: added.map(read).map(needOf),
    steps: steps.map(read),
  });
  return callOne(graph, effect, {
    ...planSpec,
    doing: 'Planning',
    attempt: past.filter(({ recovery }) => recovery.value.action === 'REPLAN').length,
    inputs: (read) => ({
      ...task.asked,
      frames: [],
      frame_count: task.frames.length,
      requirements: standing(native, read),
      evidence: native.evidence.map(read),
      operations: tools.definitions(),
      old_plan: last ? oldPlan(last.plan, read) : null,
      revision: last ? read(last.recovery) : null,
    }),
  });
}

function stepNodes({ graph }: AgentContext, reply: Plan['reply'], last: Round | undefined) {
  const old = last?.plan.steps ?? [];
  const edited = (last?.acquisitions ?? []).filter(({ step, record, evidence }) =>
    [step, record, ...evidence].some(isEdited),
  );
  const steps = reconcile(
    reply.value.steps,
    old.map(({ value }) => value),
    edited.map(({ step }) => step.value.id),
  );
  return steps.map((step) => {
    const unchanged = old.find(({ value }) => differences(value, step).length === 0);
    if (unchanged) {
      graph.keep([unchanged]);
      return unchanged;
    }
    return graph.derive<Step>({
      id: `step/${step.id}`,
      stage: STAGE.plan,
      kind: 'step',
      from: reply,
      compute(read) {
        read(reply);
        return step;
      },
      describe: describeStep,
    });
  });
}

function describeStep({ operation, arguments: args }: Step) {
  const words = (value: unknown): string =>
    Array.isArray(value) ? value.map(words).join(', ') : typeof value === 'string' ? value : JSON.stringify(value);
  const given = Object.entries(args).filter(([, value]) => value !== null);
  const parts = given.map(([name, value]) =>
    name === 'objects' ? words(value) : `${name.replaceAll('_', ' ')} ${words(value)}`,
  );
  const objects = z.array(z.string()).safeParse(args.objects).data;
  return { summary: brief(`${operation.replaceAll('_', ' ')}: ${parts.join('; ') || 'all frames'}`), objects };
}

function addedRequirements(context: AgentContext, reply: Plan['reply'], steps: Plan['steps'], last: Round | undefined) {
  const declared = reply.value.added_requirements;
  const isTargeted = (id: string) => steps.some(({ value }) => value.targets.includes(id));
  const kept = (last?.plan.added ?? []).filter((node) => {
    const again = declared.find(({ id }) => id === node.value.id);
    return isEdited(node) || (again ? again.description === node.value.description : isTargeted(node.value.id));
  });
  context.graph.keep(kept);
  const fresh = declared.filter(({ id }) => !kept.some(({ value }) => value.id === id));
  return [
    ...kept,
    ...fresh.map((need) =>
      requirementNode(context, { id: need.id, stage: STAGE.plan, from: reply }, (read) => {
        read(reply);
        return { ...need, status: 'UNRESOLVED', reason: 'The planner added it.' };
      }),
    ),
  ];
}
