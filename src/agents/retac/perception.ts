import { callOne, together, type Node } from '../../graph/graph';
import { acquire } from '../../operations/acquire';
import { spacesAt } from '../../operations/composite';
import { identities } from '../../operations/steps';
import { brief, count } from '../../text';
import type { AgentContext } from '../agent';
import { assumptionsBehind } from './assumptions';
import { evidenceNode, observationFaults } from './evidence';
import * as roles from './roles';
import type { Reading, Reported, Requirement } from './schemas';
import {
  allRequirements,
  isEdited,
  needOf,
  restarts,
  STAGE,
  type Acquisition,
  type Gathered,
  type Round,
} from './state';

type Acquired = Pick<Acquisition, 'step' | 'identity' | 'record'>;

/** Runs the plan's steps, independent ones together, and has the record of each that has targets read as evidence. */
export function perceive(context: AgentContext, state: Pick<Gathered, 'native' | 'plan'>, past: readonly Round[]) {
  const { steps } = state.plan;
  const identityOf = identities(steps.map(({ value }) => value));
  // A restart runs the operations again too, unless that would drop a record that the user edited.
  const reruns = past.filter((round) => restarts(round) && !round.acquisitions.some(({ record }) => isEdited(record)));
  return together(
    acquire(context, steps, STAGE.perception, reruns.length).map(
      async ({ step, record: pending }): Promise<Acquisition> => {
        const acquired = { step, identity: identityOf.get(step.value.id) ?? '', record: await pending };
        const targets = allRequirements(state).filter(({ value }) => step.value.targets.includes(value.id));
        if (targets.length === 0) return { ...acquired, evidence: [] };
        const reading = await readRecord(context, acquired, targets, past);
        return {
          ...acquired,
          reading,
          evidence: evidenceIn(context, acquired, reading, assumptionsBehind(steps, [step.value.id]), past),
        };
      },
    ),
  );
}

function readRecord(
  { graph, ask, task, tools }: AgentContext,
  { step, identity, record }: Acquired,
  targets: Node<Requirement>[],
  past: readonly Round[],
) {
  const repeats = past.filter((round) => {
    const { action, targets: reread } = round.recovery.value;
    const isTarget = round.acquisitions.some((old) => old.identity === identity && reread.includes(old.step.value.id));
    return restarts(round) || (action === 'REPERCEIVE' && isTarget);
  });
  const recovery = repeats.at(-1)?.recovery;
  const effect = ask.role(roles.perceiver, ({ evidence }, inputs) =>
    observationFaults(evidence, inputs.targets, task.frames.length),
  );
  return callOne(graph, effect, {
    id: `reading/${step.value.id}`,
    identity: ['reading', identity],
    stage: STAGE.perception,
    kind: 'reading',
    doing: 'Reading the record',
    attempt: repeats.length,
    inputs(read) {
      const { operation, arguments: args, expected_output } = read(step);
      return {
        question: task.asked.question,
        frames: task.framesOf(tools.maker(operation, read(record))?.framesToRead(record.value) ?? []),
        frame_count: task.frames.length,
        step: { operation, arguments: args, expected_output },
        targets: targets.map(read).map(needOf),
        record: record.value,
        revision: recovery ? read(recovery) : null,
      };
    },
    describe: ({ evidence, unresolved, conflicts }) =>
      unresolved.length > 0
        ? { summary: brief(conflicts[0] ?? `${unresolved.join(', ')} still unresolved`), tone: 'doubt' }
        : { summary: count(evidence.length, 'observation') },
  });
}

function evidenceIn(
  context: AgentContext,
  { step, identity, record }: Acquired,
  reading: Node<Reading>,
  assumptions: string[],
  past: readonly Round[],
) {
  const source = step.value.id;
  const before = past.at(-1)?.acquisitions.find((old) => old.identity === identity && old.step.value.id === source);
  if (before?.reading === reading) {
    context.graph.keep(before.evidence);
    return before.evidence;
  }
  // A new reading never overwrites what the user corrected in the old one.
  const corrected = before?.evidence.filter(isEdited) ?? [];
  context.graph.keep(corrected);
  const subjectOf = ({ requirement_id, objects }: Reported) => JSON.stringify([requirement_id, objects]);
  const fresh = reading.value.evidence.filter(
    (one) => !corrected.some(({ value }) => subjectOf(value) === subjectOf(one)),
  );
  const ids = [...fresh, ...corrected]
    .map((_, index) => `${source}.${index + 1}`)
    .filter((id) => !corrected.some(({ value }) => value.id === id));
  const nodes = fresh.map((reported, index) => {
    const [space] = spacesAt(record.value, reported.tool_field);
    return evidenceNode(
      context,
      { id: ids[index] ?? '', source, stage: STAGE.perception, from: reading },
      {
        ...reported,
        ...(space && { coordinate_frame: space.coordinate_frame, scale: space.units }),
        ...(assumptions.length > 0 && { assumptions }),
      },
    );
  });
  return [...corrected, ...nodes].sort((a, b) => a.id.localeCompare(b.id, 'en', { numeric: true }));
}
