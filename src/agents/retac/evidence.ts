import type { Node, Read } from '../../graph/graph';
import { unknownFrames } from '../../operations/steps';
import { brief } from '../../text';
import type { AgentContext } from '../agent';
import type { Evidence, Reported, Requirement } from './schemas';

export const NATIVE = 'native';

export function evidenceNode(
  { graph, task }: AgentContext,
  place: { id: string; source: string; stage: string; from: Node },
  reported: Reported,
) {
  const { id, source, stage, from } = place;
  const timesOf = (ids: number[]) =>
    task.framesOf(ids).flatMap(({ time }) => (time === null ? [] : Number(time.toFixed(2))));
  return graph.derive<Evidence>({
    id: `evidence/${id}`,
    stage,
    kind: 'evidence',
    from,
    compute(read) {
      read(from);
      return { id, ...reported, source, times: timesOf(reported.frame_ids), by_user: false };
    },
    afterEdit: (evidence, paths) => ({
      ...evidence,
      // The user's value no longer rests on the record, and the audit must not hold it to that.
      tool_field: paths.includes('value') ? null : evidence.tool_field,
      times: timesOf(evidence.frame_ids),
      by_user: true,
    }),
    describe({ objects, value, unit, claim, frame_ids }) {
      const isFrame = /^frame/i.test(unit ?? '');
      const amount = isFrame ? `frame ${value ?? ''}` : `${value ?? ''} ${unit ?? ''}`;
      const named = typeof value === 'number' && (isFrame || frame_ids.includes(value)) ? task.framesOf([value]) : [];
      return {
        summary: brief(value === null || objects.length === 0 ? claim : `${objects.join(', ')}: ${amount}`),
        frames: [...new Set([...named.map((frame) => frame.id), ...frame_ids])],
        objects,
      };
    },
  });
}

export function requirementNode(
  { graph }: AgentContext,
  place: { id: string; stage: string; from: Node },
  compute: (read: Read) => Requirement,
) {
  return graph.derive<Requirement>({
    ...place,
    id: `requirement/${place.id}`,
    kind: 'requirement',
    compute,
    describe: ({ description, status }) => ({
      summary: brief(description),
      tone: status === 'SUPPORTED' ? 'good' : 'doubt',
    }),
  });
}

export const observationFaults = (
  observations: readonly Pick<Reported, 'requirement_id' | 'frame_ids'>[],
  requirements: readonly { id: string }[],
  frameCount: number,
) =>
  observations.flatMap(({ requirement_id, frame_ids }) => [
    ...(requirements.some(({ id }) => id === requirement_id)
      ? []
      : [`requirement_id must be one of ${requirements.map(({ id }) => id).join(', ')}, not "${requirement_id}"`]),
    ...unknownFrames(frame_ids, frameCount),
  ]);
