// The reference frame's node.
import * as z from 'zod';
import { axesOf } from '../../geometry/poses';
import { Space } from '../../geometry/space';
import type { Description } from '../../graph/entries';
import type { Node } from '../../graph/graph';
import { unique } from '../../lists';
import { ObjectPoints } from '../../operations/gca/object-points';
import { ObjectPose } from '../../operations/gca/object-pose';
import { errorIn } from '../../operations/toolbox';
import { brief } from '../../text';
import { findAnchor, findGeometry } from './anchors';
import { inWords, USED } from './constraint';
import { buildFrame, type ReferenceFrame } from './reference-frame';
import type { Constraint, FrameSpec } from './schemas';
import { STAGE } from './stages';
import type { Work } from './work';

export type Built = ReferenceFrame | { error: string };

/** One frame for each coordinate frame, built on first need. One that failed is tried again in a later turn. */
export class Frames {
  private readonly built = new Map<string, Promise<Node<Built>>>();
  private count = 0;

  constructor(
    private readonly work: Work,
    private readonly constraint: Node<Constraint>,
  ) {}

  in(coordinateFrame: string) {
    const frame = this.built.get(coordinateFrame) ?? this.build(coordinateFrame);
    this.built.set(coordinateFrame, frame);
    return frame;
  }

  async forgetFailures() {
    for (const [name, frame] of this.built) if ('error' in (await frame).value) this.built.delete(name);
  }

  private async build(coordinateFrame: string) {
    const { work, constraint } = this;
    const id = ++this.count === 1 ? 'frame' : `frame.${this.count}`;
    const spec = constraint.value.reference_frame;
    const geometry = await findGeometry(work, coordinateFrame);
    const anchors = new Map<string, Node>();
    for (const field of [...USED[spec.kind], 'origin' as const]) {
      const object = spec[field];
      if (!geometry || typeof object !== 'string') continue;
      const wanted = { id: `${id}.${field}`, object, needsPose: field === 'object', geometry };
      anchors.set(field, await findAnchor(work, constraint, wanted));
    }

    return work.context.graph.derive<Built>({
      id,
      stage: STAGE.formalization,
      kind: 'frame',
      compute(read) {
        read(constraint);
        if (!geometry) return { error: `${coordinateFrame} is not the coordinate frame of a reconstruction.` };
        read(geometry.result);
        const [error] = [...anchors.values()].flatMap((node) => errorIn(read(node)) ?? []);
        if (error !== undefined) return { error };
        const center = (field: string) => ObjectPoints.safeParse(anchors.get(field)?.value).data?.center;
        const object = ObjectPose.safeParse(anchors.get('object')?.value).data;
        return buildFrame(spec, geometry.record, {
          object,
          from: center('from'),
          to: center('to'),
          origin: center('origin'),
        });
      },
      describe: (frame) => describeFrame(frame, spec, [...anchors.values()]),
    });
  }
}

const Doubted = z.object({ doubts: z.array(z.string()) });

function describeFrame(frame: Built, spec: FrameSpec, anchors: Node[]): Description {
  if ('error' in frame) return { summary: brief(`Not built: ${frame.error}`, 300), tone: 'bad' };
  const ofAnchors = anchors.flatMap(({ value }) => Doubted.safeParse(value).data?.doubts ?? []);
  const doubts = unique([...ofAnchors, frame.camera_doubt].filter(Boolean));
  const level = frame.levelled_by === null ? 'Tilted as the camera is.' : `Levelled by ${frame.levelled_by}.`;
  const names = ['right', 'down', spec.compass === null ? 'forward' : `forward (${spec.compass})`];
  const shape = { kind: 'axes' as const, origin: frame.origin, axes: axesOf(frame), names, label: 'reference frame' };
  return {
    summary: brief([`${inWords(spec)}.`, level, ...doubts].join(' '), 300),
    tone: doubts.length > 0 ? 'doubt' : undefined,
    figure: { ...Space.parse(frame), shapes: [shape] },
  };
}
