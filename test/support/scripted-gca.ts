// A model that plays GCA rightly on the sample with depth. The analyst, the chooser and `facing` know the room's truth.
// The solver and the coder read only their prompts, so a fault that is put in anywhere reaches the answer.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { boxOverlap } from '../../src/geometry/pixel-boxes';
import { buildRecord } from '../../src/operations/detection/record';
import { ROOT } from './paths';

export const ROOM = join(ROOT, 'media/sample/room');
export const TRUTH = JSON.parse(readFileSync(join(ROOT, 'test/fixtures/room-truth.json'), 'utf8'));

const SIDES = ['front-left', 'front-right', 'back-left', 'back-right'];
const POINTS = ['northwest', 'northeast', 'southwest', 'southeast'];
const NONE = { origin: null, axis: null, object: null, frame_id: null, from: null, to: null, compass: null };

/** The objective names the `target`. `meant` is the id, in the truth, of the one meant where a name fits several. */
const asking = (text, frame, target, right, meant) => {
  const choices = frame.compass ? POINTS : SIDES;
  return {
    question: `${text} ${frame.compass ? 'In which compass direction' : 'Where'} is the ${target}?`,
    choices,
    answer: 'ABCD'[choices.indexOf(right)],
    constraint: { reference_frame: { ...NONE, ...frame }, objective: `The direction of the ${target}.` },
    target,
    meant,
  };
};

// The answers were worked out from the room's plan.
export const QUESTIONS = {
  object: asking('I sit on the couch.', { kind: 'object', object: 'couch', axis: '+z' }, 'refrigerator', 'front-left'),
  objectReversed: asking(
    'I stand at the tv, facing its screen.',
    { kind: 'object', object: 'tv', axis: '-z' },
    'potted plant',
    'back-left',
  ),
  objectCompass: asking(
    'The couch faces east. I sit on it.',
    { kind: 'object', object: 'couch', axis: '+z', compass: 'east' },
    'refrigerator',
    'northeast',
  ),
  camera: asking('I stand where frame 17 was taken.', { kind: 'camera', frame_id: 17, axis: '+z' }, 'tv', 'back-right'),
  cameraCompass: asking(
    'Frame 17 looks north.',
    { kind: 'camera', frame_id: 17, axis: '+z', compass: 'north' },
    'couch',
    'southwest',
  ),
  direction: asking(
    'I stand at the couch and face the refrigerator.',
    { kind: 'direction', from: 'couch', to: 'refrigerator' },
    'tv',
    'front-right',
  ),
  directionCompass: asking(
    'The tv is west of the couch. I am at the potted plant.',
    { kind: 'direction', from: 'couch', to: 'tv', compass: 'west', origin: 'potted plant' },
    'bookshelf',
    'northwest',
  ),
  chosen: asking(
    'I sit on the chair under the clock.',
    { kind: 'object', object: 'chair', axis: '+z' },
    'tv',
    'front-right',
    7,
  ),
};

/** For `desk({ tools })`: a detector that gives the true boxes. */
export const trueDetector = {
  object_detection: {
    run({ objects, frame_ids = TRUTH.samples.map(({ sample }) => sample) }) {
      const boxes = frame_ids.flatMap((frame_id) =>
        TRUTH.samples[frame_id - 1].visible
          .map(({ id, box, pixels }) => ({ frame_id, object: TRUTH.objects[id - 1].name, box, pixels }))
          .filter(({ object, pixels }) => objects.includes(object) && pixels > 1500)
          .map((found) => ({ ...found, score: 0.99, detector: 'truth' })),
      );
      return buildRecord(objects, frame_ids, boxes);
    },
  },
};

const FACINGS = ['away', 'away-right', 'right', 'toward-right', 'toward', 'toward-left', 'left', 'away-left'];

/** The word for how an object of the truth faces in a frame. */
function trueFacing({ center, yaw }, frame) {
  const { pose } = TRUTH.samples[frame - 1];
  const sight = Math.atan2(center[0] - pose[3], center[2] - pose[11]);
  return FACINGS.at(Math.round((sight - yaw) / (Math.PI / 4)) % 8);
}

/** The earlier steps that a solver's prompt lists. */
export const resultsIn = (prompt) =>
  [...prompt.matchAll(/^- (\S+), (\w+) (\{.*?\}): (\{.*\})$/gm)].map(([, id, operation, , record]) => ({
    id,
    operation,
    record: JSON.parse(record),
  }));

/** `names` are the ids that the solver gives to detection, geometry, points and code. */
export function scriptedGca(questions = Object.values(QUESTIONS), names = ['s1', 's2', 's3', 's4']) {
  const [boxes, geometry, points, code] = names;
  const askedIn = (prompt) => questions.find(({ question }) => prompt.includes(question));
  // `facing` is not shown the question.
  let meant;

  const roles = {
    analyst: ({ prompt }) => askedIn(prompt).constraint,

    solver({ prompt }) {
      const { target: asked, choices } = askedIn(prompt);
      const target = /^Objective: The direction of the (.+)\.$/m.exec(prompt)?.[1] ?? asked;
      const results = resultsIn(prompt);
      const step = (id, operation, args) => ({ id, operation, arguments: args });
      const last = results.at(-1);
      if (!last) {
        const steps = [
          step(boxes, 'object_detection', { objects: [target] }),
          step(geometry, 'reconstruct_geometry', {}),
          step(points, 'object_points', {
            object: target,
            detection_step: { ref: boxes },
            geometry_step: { ref: geometry },
          }),
        ];
        return { steps: steps.sort((a, b) => a.id.localeCompare(b.id)), candidate_answer: null };
      }
      if (last.operation !== 'code') {
        const goal = `The quadrant that the ${target} is in.`;
        return { steps: [step(code, 'code', { goal, inputs: [points] })], candidate_answer: null };
      }
      // With nothing computed, it guesses.
      return { steps: [], candidate_answer: 'ABCD'[Math.max(choices.indexOf(last.record.result?.quadrant), 0)] };
    },

    chooser({ prompt }) {
      ({ meant } = askedIn(prompt));
      const fitting = [...prompt.matchAll(/^- (\d+): frame (\d+), at (.+)$/gm)].flatMap(([, index, frame, box]) => {
        const seen = TRUTH.samples[frame - 1].visible.find(({ id }) => id === meant);
        const isWhole = seen?.box[0] > 0 && seen.box[2] < 640;
        return isWhole && boxOverlap(seen.box, JSON.parse(box)) > 0.6 ? { index: Number(index), ...seen } : [];
      });
      return { index: fitting.sort((a, b) => b.pixels - a.pixels)[0]?.index ?? 1, reason: 'It fits the question.' };
    },

    facing({ prompt, frames: [frame] }) {
      const named = TRUTH.objects.filter(({ name }) => prompt.includes(`object: ${name}.`));
      return {
        reason: 'Its front shows.',
        facing: trueFacing(named.find(({ id }) => id === meant) ?? named[0], frame),
      };
    },

    coder({ prompt }) {
      const [input] = /inputs\[".+?"\]/.exec(prompt);
      const lines = prompt.includes('frame.compass')
        ? [
            'const [east, north] = [dot(center, frame.compass.east), dot(center, frame.compass.north)];',
            "const quadrant = (north > 0 ? 'north' : 'south') + (east > 0 ? 'east' : 'west');",
          ]
        : ["const quadrant = (center[2] > 0 ? 'front-' : 'back-') + (center[0] > 0 ? 'right' : 'left');"];
      return { code: [`const { center } = ${input};`, ...lines, 'return { quadrant, center };'].join('\n') };
    },
  };
  return (call) => roles[call.role](call);
}
