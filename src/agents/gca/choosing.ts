// Visual feedback: where several boxes fit a name, the model is shown them, numbered, and picks one.
import { callOne, together, type Node } from '../../graph/graph';
import { groupBy, unique } from '../../lists';
import { DetectionRecord, normalizeRecord, summarizeRecord, type Detection } from '../../operations/detection/record';
import { brief } from '../../text';
import * as roles from './roles';
import type { Choice } from './schemas';
import { STAGE } from './stages';
import type { Done, Work } from './work';

/** One box in each of several frames is most likely one object. Two in one frame are two. */
const isAmbiguous = (boxes: readonly Detection[]) =>
  unique(boxes.map(({ frame_id }) => frame_id)).length < boxes.length;

export async function disambiguate(work: Work, { step, result }: Done): Promise<Done> {
  const { graph, options } = work.context;
  const record = options.feedback ? DetectionRecord.safeParse(result.value).data : undefined;
  const groups = [...groupBy(record?.detections ?? [], ({ object }) => object)].filter(([, all]) => isAmbiguous(all));
  if (!record || groups.length === 0) return { step, result };

  const { id } = step.value;
  const choices = await together(
    groups.map(async ([object, boxes], index) => ({
      boxes,
      choice: await choose(work, `choice/${id}.${index + 1}`, result, object, boxes),
    })),
  );
  const chosen = graph.derive({
    id: `chosen/${id}`,
    stage: STAGE.perception,
    kind: 'chosen',
    compute(read) {
      read(result);
      const dropped = choices.flatMap(({ boxes, choice }) => {
        const { index } = read(choice);
        return index === null ? [] : boxes.toSpliced(index - 1, 1);
      });
      return normalizeRecord({ ...record, detections: record.detections.filter((one) => !dropped.includes(one)) });
    },
    describe: (narrowed) => ({ summary: brief(summarizeRecord(narrowed)) }),
  });
  return { step, result: chosen };
}

export const choiceFaults = ({ index }: Choice, count: number) =>
  index === null || (index >= 1 && index <= count) ? [] : [`index must be a box's number, from 1 to ${count}`];

/** It is not shown the constraint, so a choice, and the user's edit of it, outlasts an edit of that. */
function choose({ context: { graph, ask, task } }: Work, id: string, record: Node, object: string, found: Detection[]) {
  const boxes = found.map(({ frame_id, box }, at) => ({ index: at + 1, frame_id, box }));
  const frames = task.frames.map((frame) => {
    const own = boxes.filter(({ frame_id }) => frame_id === frame.id).map(({ box, index }) => ({ box, number: index }));
    return own.length > 0 ? { ...frame, marking: { boxes: own } } : frame;
  });
  const effect = ask.role(roles.chooser, (choice) => choiceFaults(choice, boxes.length));
  return callOne(graph, effect, {
    id,
    identity: 'choice',
    stage: STAGE.perception,
    kind: 'choice',
    doing: `Choosing the ${object}`,
    inputs(read) {
      read(record);
      return { ...task.asked, frames, object, boxes };
    },
    describe: ({ index }) => ({
      summary: brief(`${object}: ${index === null ? `all ${boxes.length} boxes` : `box ${index} of ${boxes.length}`}`),
      objects: [object],
      frames: unique([...boxes.filter((one) => one.index === index), ...boxes].map(({ frame_id }) => frame_id)),
      marks: boxes.map((one) => ({
        frame: one.frame_id,
        box: one.box,
        label: `${one.index}`,
        chosen: one.index === index,
      })),
    }),
  });
}
