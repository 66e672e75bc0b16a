import type { Node } from '../../graph/graph';
import { passes } from '../../graph/verdict';
import { unique } from '../../lists';
import { brief, listed } from '../../text';
import type { AgentContext } from '../agent';
import type { Check, Recovery } from './schemas';
import { activeEvidence, isEdited, STAGE, type Attempt, type Checked } from './state';

/** The recovery action for a stage that did not pass, or why there is none. */
export function recoveryFor(
  { graph, options }: AgentContext,
  attempt: Attempt,
  failed: Checked,
  budgetLeft: number,
): { recovery?: Node<Recovery>; note?: string } {
  const { check } = failed;
  const fault =
    `The ${check.value.stage} check did not pass: ${brief(check.value.criteria.find((one) => !passes(one))?.reason ?? '', 400)}`.replace(
      /\.?$/,
      '.',
    );
  const selective = remedyFor(check.value, attempt);
  const remedy = selective && options.recovery === 'restart' ? { ...selective, action: 'RESTART' as const } : selective;

  const blamed = unique([selective, remedy].flatMap((one) => blamedEdits(attempt, failed, one)));
  if (blamed.length > 0)
    return { note: `${fault} It blames your edit of ${listed(blamed)}, which the agent never overwrites.` };
  if (!remedy) return { note: `${fault} It proposed nothing that the agent can do.` };
  if (budgetLeft <= 0) return { note: `${fault} The budget allows no further recovery.` };

  const recovery = graph.derive<Recovery>({
    id: 'recovery',
    stage: STAGE.checks,
    kind: 'recovery',
    compute(read) {
      read(check);
      return remedy;
    },
    describe: ({ action, targets }) => ({ summary: brief(`${action} ${targets.join(', ')}`) }),
  });
  return { recovery };
}

function remedyFor({ stage, criteria, proposal }: Check, { native, acquisitions }: Attempt): Recovery | undefined {
  const discredited = criteria.filter(
    ({ criterion, target, result }) =>
      criterion === 'source_validity' &&
      native.evidence.some(({ value }) => value.id === target) &&
      (result === 'FAIL' || (result === 'UNKNOWN' && proposal?.targets.includes(target))),
  );
  // Native evidence has no acquisition to repeat, whatever was proposed.
  if (discredited.length > 0) {
    const retired = discredited.map(({ target }) => target);
    if (proposal?.action === 'REPLAN') return { ...proposal, retired };
    const diagnosis = discredited.map(({ target, reason }) => `${target}: ${reason}`).join(' ');
    return {
      action: 'REPLAN',
      targets: retired,
      diagnosis,
      revision: `Acquire what ${listed(retired)} failed to show.`,
      retired,
    };
  }

  if (!proposal) return undefined;
  if (proposal.action === 'REPLAN' || proposal.action === 'RESTART') return { ...proposal, retired: [] };
  if (proposal.action === 'REREASON') return stage === 'reasoning' ? { ...proposal, retired: [] } : undefined;
  const rereadable = acquisitions.filter(({ step: { value }, reading, evidence }) => {
    const ids = [value.id, ...value.targets, ...evidence.map((node) => node.value.id)];
    return reading && ids.some((id) => proposal.targets.includes(id));
  });
  const targets = rereadable.map(({ step }) => step.value.id);
  return stage !== 'planning' && targets.length > 0 ? { ...proposal, targets, retired: [] } : undefined;
}

/** The edited nodes that a check faults, or that its remedy would replace. */
function blamedEdits(attempt: Attempt, { check, verdicts }: Checked, remedy: Recovery | undefined) {
  const { criteria, proposal } = check.value;
  const faulted = verdicts
    .filter((_, index) => !passes(criteria[index] ?? { result: 'PASS' }))
    .flatMap(({ subject }) => subject ?? []);
  const isTarget = ({ value }: Node<{ id: string }>) => proposal?.targets.includes(value.id);
  const reopened = attempt.native.evidence
    .filter(({ value }) => remedy?.retired.includes(value.id))
    .map(({ value }) => value.requirement_id);
  const replaced = {
    REPLAN: [
      attempt.plan.reply,
      ...attempt.plan.steps.filter(isTarget),
      ...attempt.native.requirements.filter(({ value }) => reopened.includes(value.id)),
    ],
    REPERCEIVE: activeEvidence(attempt).filter(isTarget),
    REREASON: [attempt.reasoning],
    RESTART: [attempt.plan.reply, attempt.reasoning],
  };
  return [...faulted, ...(remedy ? replaced[remedy.action] : [])].filter(isEdited).map(({ id }) => id);
}
