import * as z from 'zod';
import { differences } from '../../graph/difference';
import { callOne, type Read } from '../../graph/graph';
import { describeStep } from '../../operations/describe-step';
import { repeatedIds } from '../../operations/steps';
import type { Toolbox } from '../../operations/toolbox';
import { remembered } from '../../remembered';
import { count } from '../../text';
import type { AgentContext } from '../agent';
import { requirementNode } from './evidence';
import { skipsPlanning, standing } from './native';
import { reconcile } from './reconcile';
import * as roles from './roles';
import { MOST_STEPS, PlanReply, Step, type Need } from './schemas';
import { isEdited, needOf, STAGE, type NativeState, type Plan, type Round } from './state';

const replans = ({ recovery }: Round) => ['REPLAN', 'RESTART'].includes(recovery.value.action);

export async function planFor(context: AgentContext, native: NativeState, past: readonly Round[]): Promise<Plan> {
  const last = past.at(-1);
  if (last && !replans(last)) {
    context.graph.keep([last.plan.reply, ...last.plan.added, ...last.plan.steps]);
    return last.plan;
  }
  // Only an edit brings a settled question this far: it needs new reasoning, and nothing acquired.
  const isSettled = last ? context.options.route === 'never' : skipsPlanning(context, native);
  const reply = isSettled ? emptyPlan(context, native) : await askPlanner(context, native, past);
  const steps = stepNodes(context, reply, last);
  return { reply, steps, added: addedRequirements(context, reply, steps, last) };
}

/** The general planner does its own routing: an empty first plan leaves the native answer standing. */
export const declinesTools = ({ options }: AgentContext, { steps }: Plan, past: readonly Round[]) =>
  options.planning === 'general' && past.length === 0 && steps.length === 0;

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

const replyWith = remembered((args: z.ZodType<Step['arguments']>) =>
  PlanReply.extend({ steps: z.array(Step.extend({ arguments: args })).max(MOST_STEPS) }),
);

function askPlanner({ graph, ask, task, tools, options }: AgentContext, native: NativeState, past: readonly Round[]) {
  const last = past.at(-1);
  const reply = replyWith(tools.stepArguments());
  const faults = (plan: PlanReply, given: roles.InputsOf<typeof roles.generalPlanning>) => [
    ...planFaults(plan, tools, given.requirements, given.old_plan?.added_requirements),
    ...(given.must_acquire && plan.steps.length === 0 ? ['the plan needs at least one step'] : []),
    ...(plan.steps.length > options.maxSteps ? [`the plan may have ${count(options.maxSteps, 'step')} at most`] : []),
  ];
  const oldPlan = ({ added, steps }: Plan, read: Read) => ({
    added_requirements: added.map(read).map(needOf),
    steps: steps.map(read),
  });
  const common = (read: Read) => ({
    ...task.asked,
    frames: [],
    frame_count: task.frames.length,
    operations: tools.definitions(),
    must_acquire: options.route === 'always',
    max_steps: options.maxSteps < MOST_STEPS ? options.maxSteps : null,
    old_plan: last ? oldPlan(last.plan, read) : null,
    revision: last ? read(last.recovery) : null,
  });
  const member = { ...planSpec, doing: 'Planning', attempt: past.filter(replans).length };
  if (options.planning === 'general') {
    return callOne(graph, ask.role({ ...roles.generalPlanning, reply }, faults), {
      ...member,
      inputs: (read) => ({ requirements: native.requirements.map(read).map(needOf), ...common(read) }),
    });
  }
  return callOne(graph, ask.role({ ...roles.planner, reply }, faults), {
    ...member,
    inputs: (read) => ({ requirements: standing(native, read), evidence: native.evidence.map(read), ...common(read) }),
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
