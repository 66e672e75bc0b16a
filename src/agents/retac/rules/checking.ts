// The rules as verifier. They pass only what they have checked.
import { getProperty } from 'dot-prop';
import { passes, type Judgement } from '../../../graph/verdict';
import { unique } from '../../../lists';
import { DetectionRecord, isMiss, SURE, type Detection } from '../../../operations/detection/record';
import { auditCalculations, auditSupport, numberIn } from '../audit';
import type { CheckInputs } from '../criteria';
import type { InputsOf, perceptionCheck, planCheck, reasonCheck } from '../roles';
import type { CheckReply, Evidence } from '../schemas';
import { searchAgain } from './acquiring';
import { parseMeasurement } from './measurement';
import { DETECTION, objectOf } from './question';
import { reasonAbout } from './reasoning';
import { isMeasuring, Measured, survey } from './surveying';

/** For a second search, when the first found nothing. */
const LENIENT = 0.3;

interface Ruling extends Pick<Judgement, 'result' | 'reason'> {
  /** Steps to run again, with their new thresholds. */
  retry?: [step: string, threshold: number][];
}

const pass = (reason: string): Ruling => ({ result: 'PASS', reason });
const fail = (reason: string, retry?: Ruling['retry']): Ruling => ({ result: 'FAIL', reason, retry });

/** Asked again, the rules would say the same, so their only remedy is a changed plan. */
function reply({ criteria }: CheckInputs, rule: (criterion: string, target: string) => Ruling): CheckReply {
  const rulings = criteria.map(({ criterion, target }) => ({ criterion, target, ...rule(criterion, target) }));
  const mendable = rulings.filter((ruling) => !passes(ruling) && ruling.retry?.length);
  const retries = mendable.flatMap(({ retry }) => retry ?? []);
  const proposal = {
    action: 'REPLAN' as const,
    targets: retries.map(([step]) => step),
    diagnosis: mendable.map(({ reason }) => reason).join(' '),
    revision: retries.map(([step, threshold]) => searchAgain(step, threshold)).join(' '),
  };
  return {
    criteria: rulings.map(({ criterion, target, result, reason }) => ({ criterion, target, result, reason })),
    proposal: retries.length > 0 ? proposal : null,
    upstream_concern: null,
  };
}

export const checkPlan = (inputs: InputsOf<typeof planCheck>) =>
  reply(inputs, (criterion, target) => {
    const { requirements, steps } = inputs;
    if (criterion === 'plan_completeness') {
      const open = requirements.find(
        ({ id, status }) => status === 'UNRESOLVED' && !steps.some(({ targets }) => targets.includes(id)),
      );
      return open
        ? fail(`No step is for ${open.id} (${open.description}).`)
        : pass('Every open requirement has a step.');
    }
    const step = steps.find(({ id }) => id === target);
    const measurement = parseMeasurement(inputs);
    if (measurement) {
      const isOwn = survey(measurement).some(
        ({ operation, targets }) => operation === step?.operation && step.targets.every((id) => targets.includes(id)),
      );
      if (!isOwn) return { result: 'UNKNOWN', reason: 'The rules can judge only the operations that they would plan.' };
      return pass(step?.targets[0] ? 'Its record holds this measurement.' : 'It gives what a later step needs.');
    }
    const known = requirements
      .filter(({ id }) => step?.targets.includes(id))
      .every(({ description }) => objectOf(description));
    if (step?.operation === DETECTION && known) return pass('Detection gives the first frame with a box.');
    return { result: 'UNKNOWN', reason: 'The rules can judge only a detection that is for a first appearance.' };
  });

export const checkPerception = (inputs: InputsOf<typeof perceptionCheck>) =>
  reply(inputs, (criterion, target) => {
    const evidence = inputs.evidence.find(({ id }) => id === target);
    if (criterion !== 'source_validity' || !evidence) return coverage(inputs);
    const source = inputs.records.find(({ step }) => step === evidence.source);
    return source && isMeasuring(source.operation) ? soundness(evidence, source.record) : validity(evidence, inputs);
  });

function soundness({ value, by_user, tool_field }: Evidence, record: unknown): Ruling {
  if (by_user && tool_field === null)
    return numberIn(value) === undefined ? fail(`${String(value)} is not a number.`) : pass("It is the user's word.");
  if (value !== null && getProperty(record, tool_field ?? '') !== value)
    return fail(`The record does not say ${value}.`);
  const { doubts = [], camera_doubt = '' } = Measured.safeParse(record).data ?? {};
  const doubt = [...doubts, camera_doubt].join(' ').trim();
  return doubt ? fail(doubt) : pass('The record says so, and notes no doubt about it.');
}

function validity(
  { value, by_user, source, objects: [object] }: Evidence,
  { records, frame_count }: InputsOf<typeof perceptionCheck>,
): Ruling {
  const frame = numberIn(value);
  if (frame === undefined || !Number.isInteger(frame) || frame < 1 || frame > frame_count)
    return fail(`${String(value)} is not a frame from 1 to ${frame_count}.`);
  if (by_user) return pass(`Frame ${frame} exists; that it shows the object is the user's word.`);

  const record = DetectionRecord.safeParse(records.find(({ step }) => step === source)?.record).data;
  if (!record) return { result: 'UNKNOWN', reason: 'The rules cannot see, and no detection stands behind this.' };
  const boxes = record.detections.filter((box) => box.object === object);
  const first = firstSighting(boxes);
  if (first?.frame !== frame) return fail(`The first box of the ${object ?? 'object'} is not in frame ${frame}.`);
  if (record.frame_ids.filter((id) => id < frame).length < frame - 1)
    return fail(`Not every frame before ${frame} was searched.`);
  if (first.isSolid)
    return pass(
      `No earlier frame has a box; this one scores ${first.score}${first.recurs ? ', and the next frame has one too' : ''}.`,
    );

  const scores = [...new Set(boxes.map(({ score }) => score))].sort((a, b) => a - b);
  const doubtful = scores.find((cut) => firstSighting(boxes.filter(({ score }) => score > cut))?.isSolid);
  // Scores are rounded, so the threshold lies between two of them.
  const retry: Ruling['retry'] = doubtful === undefined ? [] : [[source, Number((doubtful + 0.005).toFixed(3))]];
  return fail(
    `The ${object ?? 'object'} in frame ${frame} rests on one doubtful box (score ${first.score}), and the next frame has none.`,
    retry,
  );
}

function firstSighting(boxes: readonly Detection[]) {
  if (boxes.length === 0) return undefined;
  const frame = Math.min(...boxes.map(({ frame_id }) => frame_id));
  const score = Math.max(...boxes.filter(({ frame_id }) => frame_id === frame).map((box) => box.score));
  const recurs = boxes.some(({ frame_id }) => frame_id === frame + 1);
  return { frame, score, recurs, isSolid: recurs || score >= SURE };
}

function coverage({ requirements, evidence, acquisitions }: InputsOf<typeof perceptionCheck>) {
  const open = requirements.filter(
    ({ id }) => !evidence.some((one) => one.requirement_id === id && (numberIn(one.value) ?? one.tool_field) !== null),
  );
  if (open.length === 0) return pass('Every requirement has evidence.');
  const steps = acquisitions.filter(({ targets }) => open.some(({ id }) => targets.includes(id)));
  const untried = steps.filter(
    ({ operation, conflicts, arguments: args }) =>
      operation === DETECTION && conflicts.some(isMiss) && args.box_threshold === undefined,
  );
  const faults = [...acquisitions.flatMap(({ error }) => error ?? []), ...steps.flatMap(({ conflicts }) => conflicts)];
  // A step that failed because another did adds nothing to the cause.
  const causes = unique(faults.filter((fault) => !/^it needs .*, which failed$/.test(fault)));
  const reason = causes.join(' ') || `Nothing settles ${open.map(({ id }) => id).join(', ')}.`;
  return fail(
    reason,
    untried.map(({ id }) => [id, LENIENT]),
  );
}

export const checkReasoning = (inputs: InputsOf<typeof reasonCheck>) =>
  reply(inputs, (criterion) => {
    const own = reasonAbout(inputs);
    const { claims, candidate_answer } = inputs.reasoning;
    if (criterion === 'answer_consistency') {
      if (own.candidate_answer === null || own.conflicts.length > 0)
        return fail(own.conflicts.join(' ') || 'No choice fits the evidence.');
      return own.candidate_answer === candidate_answer
        ? pass('It is the only answer that the evidence allows.')
        : fail(`The evidence gives ${own.candidate_answer}.`);
    }
    const finding = (criterion === 'evidence_support' ? auditSupport : auditCalculations)(inputs);
    if (finding) return fail(finding.diagnosis);
    if (criterion === 'evidence_support') return pass('Each claim cites active evidence.');
    const same = claims.every(({ conclusion }) => own.claims.some((claim) => claim.conclusion === conclusion));
    return same
      ? pass('Working it out again gives the same.')
      : { result: 'UNKNOWN', reason: 'The rules cannot judge a claim in other words than their own.' };
  });
