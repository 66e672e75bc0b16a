// A model that errs in every way that ReTAC recovers from, as a function of its request, attempt and retake.
import { createHash } from 'node:crypto';
import { sighting } from '../support/misreading';

const OBJECTS = ['table', 'lamp', 'stool'];

function dice(...seed) {
  const bytes = [...createHash('sha512').update(JSON.stringify(seed)).digest()];
  return (sides) => bytes.pop() % sides;
}

const objectFor = (requirement) => OBJECTS[requirement.slice(1) - 1];

const ROLES = {
  native(_, roll) {
    const seen = OBJECTS.map(() => roll(5) < 3);
    return {
      requirements: OBJECTS.map((name, index) => ({
        id: `r${index + 1}`,
        description: name,
        status: seen[index] ? 'SUPPORTED' : 'UNRESOLVED',
        reason: '',
      })),
      evidence: OBJECTS.flatMap((name, index) =>
        seen[index] ? { id: `e${index + 1}`, ...sighting(`r${index + 1}`, name, 1 + roll(4)) } : [],
      ),
      candidate_answer: 'ABC'[roll(3)],
    };
  },
  planner({ requirements }, roll) {
    const open = requirements.filter(({ status }) => status === 'UNRESOLVED');
    const steps = (roll(2) ? open : open.toReversed()).map(({ id }, index) => ({
      id: `s${index + 1}`,
      operation: 'object_detection',
      arguments: { objects: [objectFor(id)], box_threshold: roll(3) ? null : 0.9 },
      targets: [id],
      expected_output: `wording ${roll(2)}`,
    }));
    return { steps };
  },
  perceiver({ targets: [{ id }], record }, roll) {
    const frame = roll(3) ? (record.earliest_detection_frame ?? 1) : 1 + roll(4);
    return { evidence: [sighting(id, objectFor(id), frame, { tool_field: 'earliest_detection_frame' })] };
  },
  reasoner({ evidence }, roll) {
    const [best] = evidence.toSorted((a, b) => a.value - b.value);
    const claims = [{ id: 'z1', conclusion: `version ${roll(2)}`, support_ids: evidence.map(({ id }) => id) }];
    return { claims, candidate_answer: best && roll(6) ? 'ABC'[best.requirement_id.slice(1) - 1] : 'Z' };
  },
};

/** What a criterion would be shown if it were asked alone. */
function ownInputs({ criterion, target }, { steps, evidence, records, requirements, acquisitions, reasoning }) {
  if (criterion === 'operation_feasibility') return steps.find(({ id }) => id === target);
  if (criterion === 'source_validity')
    return [evidence.find(({ id }) => id === target), records.find(({ step }) => target.startsWith(`${step}.`))];
  return [steps, requirements, acquisitions, reasoning, evidence?.toSorted((a, b) => a.id.localeCompare(b.id))];
}

function check(role, template, inputs, draws) {
  const criteria = inputs.criteria.map((asked, index) => {
    const roll = dice(template, asked, ownInputs(asked, inputs), draws[index]);
    return {
      criterion: asked.criterion,
      target: asked.target,
      result: roll(7) ? 'PASS' : ['FAIL', 'UNKNOWN'][roll(2)],
      reason: 'r',
    };
  });
  // One call has one proposal. It names every failing item, so that each verdict's share is the same as when asked alone.
  const targets = criteria
    .filter(({ result, target }) => result !== 'PASS' && /^[es]\d/.test(target))
    .map(({ target }) => target);
  const action = { plan_check: 'REPLAN', perception_check: 'REPERCEIVE', reason_check: 'REREASON' }[role];
  const upstream_concern =
    role === 'reason_check' ? { stage: 'perception', criterion: 'source_validity', target: 's1.1', reason: 'c' } : null;
  return { criteria, proposal: { action, targets, diagnosis: 'd', revision: 'v' }, upstream_concern };
}

export function erraticReply({ role, template, inputs }, draws) {
  return role.endsWith('_check')
    ? check(role, template, inputs, draws)
    : ROLES[role](inputs, dice(template, inputs, draws));
}
