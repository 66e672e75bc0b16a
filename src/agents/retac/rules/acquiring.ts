// The rules as native pass, planner and perceiver. They cannot see, so every fact comes from an operation.
import { escapePath } from 'dot-prop';
import { DetectionRecord, notDetected, notSearched } from '../../../operations/detection/record';
import { errorIn } from '../../../operations/toolbox';
import type { InputsOf, native, perceiver, planner } from '../roles';
import type { NativeReply, PlanReply, Reading, Step } from '../schemas';
import { parseMeasurement } from './measurement';
import { DETECTION, objectOf, parseQuestion, requirementFor, requirementId } from './question';
import { isMeasuring, needsOf, readMeasurement, survey } from './surveying';

export const searchAgain = (step: string, threshold: number) => `Run ${step} again with box_threshold ${threshold}.`;

export function requirementsOf(inputs: InputsOf<typeof native>): NativeReply {
  const measurement = parseMeasurement(inputs);
  const needs = parseQuestion(inputs)?.objects.map(requirementFor) ?? (measurement ? needsOf(measurement) : []);
  const requirements = needs.map((description, index) => ({
    id: requirementId(index),
    description,
    status: 'UNRESOLVED' as const,
    reason: 'The built-in rules cannot see.',
  }));
  return { requirements, evidence: [], candidate_answer: null };
}

export function plan(inputs: InputsOf<typeof planner>): PlanReply {
  const measurement = parseQuestion(inputs) ? undefined : parseMeasurement(inputs);
  if (!measurement) return planSearches(inputs);
  const steps = survey(measurement);
  // The paper's preset lacks some operations. The plan check then names the requirement that is left open.
  const canRun = steps.every(({ operation }) => inputs.operations.some(({ name }) => name === operation));
  return { added_requirements: [], steps: canRun ? steps : [] };
}

/** One search for each object, so that one can be redone, or edited, without the others. */
function planSearches({ requirements, old_plan, revision }: InputsOf<typeof planner>): PlanReply {
  const thresholds = new Map<string, number>();
  for (const [, step = '', threshold] of revision?.revision.matchAll(
    /Run (\S+) again with box_threshold (\d+(?:\.\d+)?)/g,
  ) ?? []) {
    if (revision?.targets.includes(step)) thresholds.set(step, Number(threshold));
  }
  const steps = (old_plan?.steps ?? []).map((step): Step => {
    const box_threshold = thresholds.get(step.id);
    return box_threshold === undefined ? step : { ...step, arguments: { ...step.arguments, box_threshold } };
  });
  for (const { id, description, status } of requirements) {
    const object = objectOf(description);
    if (!object || status === 'SUPPORTED' || steps.some(({ targets }) => targets.includes(id))) continue;
    let number = steps.length + 1;
    while (steps.some((step) => step.id === `s${number}`)) number++;
    const expected_output = `The first frame with a box of the ${object}`;
    steps.push({
      id: `s${number}`,
      operation: DETECTION,
      arguments: { objects: [object] },
      targets: [id],
      expected_output,
    });
  }
  return { added_requirements: old_plan?.added_requirements ?? [], steps };
}

export const readRecord = (inputs: InputsOf<typeof perceiver>) =>
  isMeasuring(inputs.step.operation) ? readMeasurement(inputs) : readDetections(inputs);

function readDetections({ targets, record: raw }: InputsOf<typeof perceiver>): Reading {
  const record = DetectionRecord.safeParse(raw).data;
  const searched = record
    ? [...Object.keys(record.first_frames), ...record.unsearched.map(({ object }) => object)]
    : [];
  const reading: Reading = { evidence: [], unresolved: [], conflicts: [] };
  for (const { id, description } of targets) {
    const wanted = objectOf(description) ?? description;
    // A user may have had the step search under another name.
    const object = targets.length === 1 && searched.length === 1 && searched[0] ? searched[0] : wanted;
    const frame = searched.includes(object) ? record?.first_frames[object] : undefined;
    if (typeof frame === 'number') {
      const claim = `The ${wanted} is first seen in frame ${frame}.`;
      const tool_field = `first_frames.${escapePath(object)}`;
      reading.evidence.push({
        requirement_id: id,
        claim,
        objects: [object],
        frame_ids: [frame],
        value: frame,
        unit: 'frame',
        tool_field,
      });
      continue;
    }
    const why =
      record?.unsearched.find((one) => one.object === object)?.reason ?? errorIn(raw) ?? 'The step does not detect it.';
    reading.unresolved.push(id);
    reading.conflicts.push(frame === null ? notDetected(object) : notSearched({ object, reason: why }));
  }
  return reading;
}
