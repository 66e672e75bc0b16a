import type { Node, Read } from '../../graph/graph';
import { unique } from '../../lists';
import { unknownFrames } from '../../operations/steps';
import { brief } from '../../text';
import type { AgentContext } from '../agent';
import type { Evidence, Reported, Requirement } from './schemas';

export const NATIVE = 'native';

export function evidenceNode(
  { graph, task }: AgentContext,
  place: { id: string; source: string; stage: string; from: Node },
  reported: Omit<Evidence, 'id' | 'source' | 'times' | 'by_user'>,
) {
  const { id, source, stage, from } = place;
  const timesOf = (ids: number[]) =>
    task.framesOf(ids).flatMap(({ time }) => (time === null ? [] : Number(time.toFixed(2))));
  const frameNamedBy = ({ value, unit }: Evidence) =>
    /^frame/i.test(unit ?? '') ? task.framesOf([Number(value)])[0]?.id : undefined;
  return graph.derive<Evidence>({
    id: `evidence/${id}`,
    stage,
    kind: 'evidence',
    from,
    compute(read) {
      read(from);
      return { id, ...reported, source, times: timesOf(reported.frame_ids), by_user: false };
    },
    afterEdit(evidence, paths) {
      const isNewValue = paths.includes('value');
      // A corrected frame number is the frame that the checks must be shown, and whose time the reasoner is told.
      const moved =
        isNewValue && !paths.some((path) => path.startsWith('frame_ids')) ? frameNamedBy(evidence) : undefined;
      const frame_ids = moved === undefined ? evidence.frame_ids : [moved];
      // The user's value no longer rests on the record, and the audit must not hold it to that.
      const tool_field = isNewValue ? null : evidence.tool_field;
      // Nor is it bound by the record's lack of a scale.
      if (isNewValue) delete evidence.scale;
      return { ...evidence, frame_ids, tool_field, times: timesOf(frame_ids), by_user: true };
    },
    describe(evidence) {
      const { objects, value, unit, claim, frame_ids } = evidence;
      const frame = frameNamedBy(evidence);
      const amount = frame === undefined ? `${value ?? ''} ${unit ?? ''}` : `frame ${frame}`;
      return {
        summary: brief(value === null || objects.length === 0 ? claim : `${objects.join(', ')}: ${amount}`),
        frames: unique([frame ?? [], frame_ids].flat()),
        objects,
        ...(evidence.assumptions && { tone: 'doubt' }),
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
