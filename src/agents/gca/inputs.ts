// The node that holds what generated code is given. This is where the constraint is enforced.
import { Space, type Units, type Vec3 } from '../../geometry/space';
import type { Node, Read } from '../../graph/graph';
import { unique } from '../../lists';
import { rounded } from '../../operations/spatial/define';
import type { Call } from '../../operations/steps';
import { errorIn } from '../../operations/toolbox';
import { brief, listed } from '../../text';
import type { Built } from './frames';
import type { ReferenceFrame } from './reference-frame';
import { inFrame, Unconvertible } from './variables';
import { STAGE } from './stages';
import { codeArgsOf, type Done, type Work } from './work';

/** The globals of generated code. */
export type Variables = {
  inputs: Record<string, unknown>;
  frame: { units: Units; gravity: Vec3 | null; compass: ReferenceFrame['compass'] } | null;
};

/** Ends the name of a coordinate frame whose values have been put in the reference frame, as earlier code's are. */
const FRAMED = '/reference';

/** More than records have. The rest is noise, which people would have to read past. */
const DIGITS = 5;

const spaceOf = (record: unknown) => Space.safeParse(record).data;
const worldOf = ({ coordinate_frame: name }: Space) => (name.endsWith(FRAMED) ? name.slice(0, -FRAMED.length) : name);

export async function inputsFor(work: Work, step: Node<Call>, needed: Map<string, Done>) {
  const ids = codeArgsOf(step.value)?.inputs;
  const worlds = unique([...needed.values()].flatMap(({ result }) => spaceOf(result.value) ?? []).map(worldOf));
  const lacking = ids?.find((id) => !needed.has(id) || errorIn(needed.get(id)?.result.value) !== undefined);
  const fault =
    (ids === undefined && 'code takes a goal and the ids of its inputs') ||
    (lacking !== undefined && `it needs ${lacking}, which failed or is missing`) ||
    (worlds.length > 1 && `values from different coordinate frames cannot be combined: ${listed(worlds)}`);
  const frame = !fault && worlds[0] !== undefined ? await work.frames?.in(worlds[0]) : undefined;

  return work.context.graph.derive<Variables | { error: string }>({
    id: `inputs/${step.value.id}`,
    stage: STAGE.code,
    kind: 'inputs',
    compute(read) {
      read(step);
      const records = [...needed].map(([id, { result }]): [string, unknown] => [id, read(result)]);
      if (fault) return { error: fault };
      return frame ? framed(records, frame, read) : { inputs: Object.fromEntries(records), frame: null };
    },
    describe: (value) =>
      'error' in value
        ? { summary: brief(`Failed: ${value.error}`), tone: 'bad' }
        : {
            summary: brief(
              `${listed(Object.keys(value.inputs)) || 'None'}${value.frame ? ', in the reference frame' : ''}`,
            ),
          },
  });
}

function framed(records: [string, unknown][], node: Node<Built>, read: Read): Variables | { error: string } {
  const frame = read(node);
  if ('error' in frame) return { error: `the reference frame could not be built. ${frame.error}` };
  const convert = (record: unknown) => {
    const space = spaceOf(record);
    if (!space || space.coordinate_frame.endsWith(FRAMED)) return record;
    const converted = rounded(inFrame(frame, space, record), DIGITS) as object;
    // The cloud's points are the world's.
    Reflect.deleteProperty(converted, 'cloud');
    return { ...converted, coordinate_frame: space.coordinate_frame + FRAMED };
  };
  try {
    const { units, gravity, compass } = frame;
    return {
      inputs: Object.fromEntries(records.map(([id, record]) => [id, convert(record)])),
      frame: rounded(inFrame(frame, frame, { units, gravity, compass }), DIGITS) as Variables['frame'],
    };
  } catch (error) {
    if (!(error instanceof Unconvertible)) throw error;
    return { error: error.message };
  }
}
