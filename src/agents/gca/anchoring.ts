// Finding what the reference frame rests on: among the solver's results, or else by steps of our own.
import * as z from 'zod';
import { axesOf } from '../../geometry/poses';
import { Space } from '../../geometry/space';
import type { Description } from '../../graph/entries';
import type { Node } from '../../graph/graph';
import { unique } from '../../lists';
import { describeStep } from '../../operations/describe-step';
import { plainName } from '../../operations/detection/coco';
import { objectDetection } from '../../operations/detection/operation';
import { DetectionRecord } from '../../operations/detection/record';
import { ObjectPoints, objectPoints } from '../../operations/gca/object-points';
import { ObjectPose, objectPose } from '../../operations/gca/object-pose';
import { camerasOf, ReconstructionRecord } from '../../operations/reconstruction/record';
import type { Call } from '../../operations/steps';
import { errorIn } from '../../operations/toolbox';
import { brief } from '../../text';
import { inWords } from './constraint';
import { buildFrame, type ReferenceFrame } from './reference-frame';
import type { Constraint, FrameSpec } from './schemas';
import { STAGE } from './stages';
import type { Done, Work } from './work';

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
    const isHere = ({ result }: Done) => Space.safeParse(result.value).data?.coordinate_frame === coordinateFrame;
    const [geometry] = (await work.perceived())
      .filter(isHere)
      .flatMap((done) => {
        const record = ReconstructionRecord.safeParse(done.result.value).data;
        return record ? { ...done, record } : [];
      })
      .sort((a, b) => camerasOf(b.record).length - camerasOf(a.record).length);

    const anchors = new Map<string, Node>();
    for (const [field, name] of geometry ? namesIn(spec) : []) {
      const find = finder(work, constraint, `${id}.${field}`);
      const isOf = (object: string) => plainName(object) === plainName(name);
      const isMade = (schema: z.ZodType<{ object: string }>) => (done: Done) =>
        isHere(done) && isOf(schema.safeParse(done.result.value).data?.object ?? '');
      const hasBox = ({ result }: Done) =>
        DetectionRecord.safeParse(result.value).data?.detections.some(({ object }) => isOf(object)) === true;
      const boxes = () => find('boxes', hasBox, objectDetection.name, () => ({ objects: [name] }));
      const points = () =>
        find('points', isMade(ObjectPoints), objectPoints.name, async () => ({
          object: name,
          detection_step: referenceTo(await boxes()),
          geometry_step: geometry && referenceTo(geometry),
        }));
      const pose = () =>
        find('pose', isMade(ObjectPose), objectPose.name, async () => ({ points_step: referenceTo(await points()) }));
      // The cause of a failure is in the record of the points, and the pose's would only say that they failed.
      const placed = await points();
      const isPosed = field === 'object' && errorIn(placed.result.value) === undefined;
      anchors.set(field, (isPosed ? await pose() : placed).result);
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

const referenceTo = ({ step }: Done) => ({ ref: step.value.id });

/** The fields that name an object, each with the name. */
const namesIn = (spec: FrameSpec) =>
  [...({ object: ['object'], direction: ['from', 'to'], camera: [] } as const)[spec.kind], 'origin' as const].flatMap(
    (field) => {
      const name = spec[field];
      return typeof name === 'string' ? [[field, name] as const] : [];
    },
  );

/** Gives the latest result that fits, or else takes a step for it. */
const finder =
  (work: Work, constraint: Node, prefix: string) =>
  async (
    name: string,
    fits: (done: Done) => boolean,
    operation: string,
    args: () => Call['arguments'] | Promise<Call['arguments']>,
  ) => {
    const known = (await work.perceived()).findLast(fits);
    if (known) return known;
    const call = { id: `${prefix}.${name}`, operation, arguments: await args() };
    return work.start(
      work.context.graph.derive<Call>({
        id: `step/${call.id}`,
        stage: STAGE.formalization,
        kind: 'anchor',
        compute(read) {
          read(constraint);
          return call;
        },
        describe: describeStep,
      }),
    );
  };

const Doubted = z.object({ doubts: z.array(z.string()) });

function describeFrame(frame: Built, spec: FrameSpec, anchors: Node[]): Description {
  if ('error' in frame) return { summary: brief(`Not built: ${frame.error}`, 300), tone: 'bad' };
  const doubts = unique(anchors.flatMap(({ value }) => Doubted.safeParse(value).data?.doubts ?? []));
  const level = frame.levelled_by === null ? 'Tilted as the camera is.' : `Levelled by ${frame.levelled_by}.`;
  const names = ['right', 'down', spec.compass === null ? 'forward' : `forward (${spec.compass})`];
  const shape = { kind: 'axes' as const, origin: frame.origin, axes: axesOf(frame), names, label: 'reference frame' };
  return {
    summary: brief([`${inWords(spec)}.`, level, ...doubts].join(' '), 300),
    tone: doubts.length > 0 ? 'doubt' : undefined,
    figure: { ...Space.parse(frame), shapes: [shape] },
  };
}
