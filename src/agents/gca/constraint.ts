import { callOne, type Node, type Read } from '../../graph/graph';
import { unique } from '../../lists';
import { plainName } from '../../operations/detection/coco';
import { unknownFrames } from '../../operations/steps';
import { brief } from '../../text';
import type { AgentContext } from '../agent';
import * as roles from './roles';
import type { Constraint, FrameSpec } from './schemas';
import { STAGE } from './stages';
import type { Work } from './work';

export function formalize({ graph, ask, task }: AgentContext) {
  const effect = ask.role(roles.analyst, ({ reference_frame }) => frameFaults(reference_frame, task.frames.length));
  return callOne(graph, effect, {
    id: 'constraint',
    stage: STAGE.formalization,
    kind: 'constraint',
    doing: 'Fixing what is asked',
    inputs: () => ({ ...task.asked, frames: task.frames }),
    describe({ reference_frame: spec, objective }) {
      const anchors = [...anchorsOf(spec), spec.origin];
      return {
        summary: brief(`${inWords(spec)}. ${objective}`, 300),
        objects: unique(anchors.filter((anchor) => typeof anchor === 'string')),
        frames: unique(anchors.filter((anchor) => typeof anchor === 'number')),
      };
    },
  });
}

export const USED = { object: ['object'], camera: ['frame_id'], direction: ['from', 'to'] } as const;

/** The objects or the camera that give forward. Fields that the kind does not use are ignored, so an edit may leave them. */
const anchorsOf = (spec: FrameSpec) => USED[spec.kind].flatMap((field) => spec[field] ?? []);

export function frameFaults(spec: FrameSpec, frameCount: number) {
  const { kind, axis, origin, from, to } = spec;
  const cameras = [...anchorsOf(spec), origin].filter((anchor) => typeof anchor === 'number');
  const faults = [
    ...USED[kind].map((field) => spec[field] === null && `the kind "${kind}" needs ${field}`),
    ...unknownFrames(cameras, frameCount),
    kind === 'object' && axis?.endsWith('y') === true && "an object's y axis is vertical, and cannot be forward",
    kind === 'direction' && from !== null && plainName(from) === plainName(to ?? '') && 'from and to are one object',
    /^(camera|frame|image|figure)? ?\d+$/i.test(typeof origin === 'string' ? origin : '') &&
      'a camera as origin is a bare number, such as 1',
  ];
  return faults.filter((fault) => fault !== false);
}

const SIDES = { '+z': 'front', '-z': 'back', '+x': 'right', '-x': 'left', '+y': 'underside', '-y': 'top' };

const named = (anchor: string | number | undefined) =>
  typeof anchor === 'number' ? `camera ${anchor}` : `the ${plainName(anchor ?? '')}`;

/** "At the sink, facing the oven (north)". */
export function inWords(spec: FrameSpec) {
  const [anchor, to] = anchorsOf(spec);
  const place = named(spec.origin ?? anchor);
  const isAtAnchor = place === named(anchor);
  const axis = spec.axis ?? '+z';
  const along = isAtAnchor ? named(to) : `from ${named(anchor)} to ${named(to)}`;
  const own = `as ${isAtAnchor ? 'its' : `${named(anchor)}'s`} ${SIDES[axis]} does (${axis})`;
  const compass = spec.compass === null ? '' : `, which is ${spec.compass}`;
  return `At ${place}, facing ${spec.kind === 'direction' ? along : own}${compass}`;
}

/** What the solver and the coder are told of the frame of reference. */
export function guidance({ constraint, context }: Work, read: Read) {
  const worded = (node: Node<Constraint>) => ({ ...read(node), frame_in_words: inWords(node.value.reference_frame) });
  return { constraint: constraint ? worded(constraint) : null, hint: context.options.constraint === 'prompt' };
}
