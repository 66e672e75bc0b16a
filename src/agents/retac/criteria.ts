// The three stages' criteria. Each reads only what it judges, so that its verdict outlives other changes.
import type { Effect, Node, Read } from '../../graph/graph';
import { spread } from '../../operations/composite';
import { withPrerequisites } from '../../operations/steps';
import { errorIn } from '../../operations/toolbox';
import type { AgentContext } from '../agent';
import { assumptionsBehind } from './assumptions';
import { auditAnswer, auditCalculations, auditSupport, auditValue, type Finding } from './audit';
import { standing } from './native';
import * as roles from './roles';
import type { Check, Evidence, Step, Verdict } from './schemas';
import { sharingOneCall } from './shared-call';
import { activeEvidence, allRequirements, needOf, type Acquisition, type Attempt } from './state';

export type CheckInputs = Pick<roles.InputsOf<typeof roles.planCheck>, 'criteria' | 'frames'>;

export interface Criterion<In> {
  criterion: string;
  target: string;
  /** The node that it judges. */
  subject?: Node;
  inputs(read: Read): Omit<In, 'criteria'>;
  audit?(read: Read): Finding | undefined;
}

export interface Stage<In extends CheckInputs = CheckInputs> {
  name: Check['stage'];
  effect: Effect<Verdict, In>;
  criteria: Criterion<In>[];
}

export const stagesOf = (context: AgentContext, attempt: Attempt): Stage[] => [
  planning(context, attempt),
  perception(context, attempt),
  reasoning(context, attempt),
];

function planning(
  { ask, task, tools }: AgentContext,
  { native, plan }: Attempt,
): Stage<roles.InputsOf<typeof roles.planCheck>> {
  const inputs = (steps: Step[]) => ({
    ...task.asked,
    frames: [],
    steps,
    assumptions: assumptionsBehind(
      plan.steps,
      steps.map(({ id }) => id),
    ),
    operations: tools.definitions(steps.flatMap(spread).map(({ operation }) => operation)),
  });
  const feasibility = (step: Node<Step>) => ({
    criterion: 'operation_feasibility',
    target: step.value.id,
    subject: step,
    inputs(read: Read) {
      const needed = withPrerequisites(
        plan.steps.map(({ value }) => value),
        [step.value.id],
      );
      const isTarget = ({ value }: Node<{ id: string }>) => step.value.targets.includes(value.id);
      const targets = standing({ ...native, requirements: native.requirements.filter(isTarget) }, read);
      const steps = plan.steps.filter(({ value }) => needed.has(value.id)).map(read);
      return { ...inputs(steps), requirements: [...targets, ...plan.added.filter(isTarget).map(read)] };
    },
  });
  const completeness = {
    criterion: 'plan_completeness',
    target: 'plan',
    subject: plan.reply,
    inputs: (read: Read) => ({
      ...inputs(plan.steps.map(read)),
      requirements: [...standing(native, read), ...plan.added.map(read)],
    }),
  };
  return {
    name: 'planning',
    effect: ask.shared(roles.planCheck, sharingOneCall),
    criteria: [completeness, ...plan.steps.map(feasibility)],
  };
}

function perception(
  { ask, task }: AgentContext,
  attempt: Attempt,
): Stage<roles.InputsOf<typeof roles.perceptionCheck>> {
  const nothing = { frames: [], frame_count: task.frames.length, requirements: [], records: [], acquisitions: [] };
  const validity = (evidence: Node<Evidence>, source?: Acquisition) => ({
    criterion: 'source_validity',
    target: evidence.value.id,
    subject: evidence,
    inputs: (read: Read) => ({
      ...nothing,
      evidence: [read(evidence)],
      frames: task.framesOf(evidence.value.frame_ids),
      records: source
        ? [{ step: source.step.value.id, operation: source.step.value.operation, record: read(source.record) }]
        : [],
    }),
    audit: (read: Read) => source && auditValue(read(evidence), read(source.record)),
  });
  const coverage = {
    criterion: 'requirement_coverage',
    target: 'evidence',
    inputs: (read: Read) => ({
      ...nothing,
      requirements: allRequirements(attempt).map(read).map(needOf),
      evidence: activeEvidence(attempt).map(read),
      acquisitions: attempt.acquisitions.map(({ step, record, reading }) => {
        const { id, operation, arguments: args, targets } = read(step);
        const { unresolved = [], conflicts = [] } = reading ? read(reading) : {};
        return { id, operation, arguments: args, targets, error: errorIn(read(record)) ?? null, unresolved, conflicts };
      }),
    }),
  };
  const criteria = [
    ...attempt.native.evidence.map((evidence) => validity(evidence)),
    ...attempt.acquisitions.flatMap((source) => source.evidence.map((evidence) => validity(evidence, source))),
    coverage,
  ];
  return { name: 'perception', effect: ask.shared(roles.perceptionCheck, sharingOneCall), criteria };
}

function reasoning({ ask, task }: AgentContext, attempt: Attempt): Stage<roles.InputsOf<typeof roles.reasonCheck>> {
  const inputs = (read: Read) => ({
    ...task.asked,
    frames: [],
    evidence: activeEvidence(attempt).map(read),
    reasoning: read(attempt.reasoning),
  });
  const audits = {
    evidence_support: (read: Read) => auditSupport(inputs(read)),
    inference_validity: (read: Read) => auditCalculations(inputs(read)),
    answer_consistency: (read: Read) => auditAnswer(read(attempt.reasoning), task),
  };
  const criteria = Object.entries(audits).map(([criterion, audit]) => ({
    criterion,
    target: 'answer',
    subject: attempt.reasoning,
    inputs,
    audit,
  }));
  return { name: 'reasoning', effect: ask.shared(roles.reasonCheck, sharingOneCall), criteria };
}
