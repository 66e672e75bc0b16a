// VSI-Bench's questions, answered by the rules' own plan from the benchmark's 3D boxes in place of a detector's.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { conclude } from '../../../src/agents/retac/rules/concluding';
import { parseMeasurement } from '../../../src/agents/retac/rules/measurement';
import { readMeasurement, survey } from '../../../src/agents/retac/rules/surveying';
import { vsiBench } from '../../../src/evaluation/benchmarks/vsi-bench';
import { scoreAnswer } from '../../../src/evaluation/scoring';
import { letter } from '../../../src/text';
import { METRIC, workbench } from './support';

export const askedOf = ({ text, choices }) => ({
  question: text,
  choices: choices.map((choice, index) => ({ letter: letter(index), text: choice })),
});

const asGiven = (boxes) => boxes;

/** Each box in three frames of its own, off by up to a tenth of its size, so that only its place tells it from the next. */
export function shaken() {
  const generator = xoroshiro128plus(1);
  const error = () => (uniformFloat64(generator) - 0.5) / 5;
  return (boxes) =>
    boxes
      .flatMap((box) => [box, box, box])
      .map((box, index) => ({
        ...box,
        frame_id: index + 1,
        center: box.center.map((value) => value + error() * Math.min(...box.extent)),
        extent: box.extent.map((value) => value * (1 + error())),
      }));
}

/** The score of each question of these tasks whose objects have boxes, and one box where the question needs one. */
export async function scoresFromBoxes(data, task, sight = asGiven) {
  const read = (name) => JSON.parse(readFileSync(join(data, 'meta_info', `${name}_meta_info_val.json`), 'utf8'));
  const scenes = { ...read('arkitscenes'), ...read('scannet') };
  const scores = [];
  for (const question of await vsiBench.read(join(data, 'test.jsonl'), undefined)) {
    const boxesOf = scenes[question.scene]?.object_bbox;
    if (!question.task.startsWith(task) || !boxesOf) continue;
    const parsed = parseMeasurement(askedOf(question));
    const needsOne = { count: [], closest: parsed.objects.slice(0, 1) }[parsed.form] ?? parsed.objects;
    if (parsed.objects.some((name) => !boxesOf[name]) || needsOne.some((name) => boxesOf[name].length !== 1)) continue;

    const boxes = parsed.objects.flatMap((object) =>
      boxesOf[object].map(({ centroid, axesLengths, normalizedAxes }) => ({
        object,
        center: centroid,
        extent: axesLengths,
        axes: [0, 3, 6].map((start) => normalizedAxes.slice(start, start + 3)),
      })),
    );
    const { step } = workbench({ s3: { ...METRIC, locations: sight(boxes) } });
    const evidence = [];
    for (const planned of survey(parsed).slice(3)) {
      const record = await step(planned.id, planned.operation, planned.arguments);
      const targets = planned.targets.map((id) => ({ id, description: planned.expected_output }));
      evidence.push(...readMeasurement({ step: planned, targets, record }).evidence);
    }
    scores.push(scoreAnswer(conclude(parsed, evidence).candidate_answer, question.truth, question.metric));
  }
  return { questions: scores.length, score: (100 * scores.reduce((a, b) => a + b, 0)) / scores.length };
}
