import { existsSync } from 'node:fs';
import * as z from 'zod';
import type { Scored, Scores } from '../benchmark';
import { mean, meanBy, scoresBy, taskOf } from './averages';
import { withoutLetters } from './choices';
import { firstWord } from './extraction';
import { defineBenchmark, within, type Key, type Source } from './layout';
import { Text, TextList } from './row';

const NUMBER_TASKS = ['object_counting', 'object_abs_distance', 'object_size_estimation', 'room_size_estimation'];

/** Its easy, medium and hard questions are averaged first. */
const DIRECTION = 'object_rel_direction';

const headings = {
  object_counting: 'Obj. count',
  object_abs_distance: 'Abs. dist.',
  object_size_estimation: 'Obj. size',
  room_size_estimation: 'Room size',
  object_rel_distance: 'Rel. dist.',
  object_rel_direction: 'Rel. dir.',
  route_planning: 'Route plan',
  obj_appearance_order: 'Appr. order',
};

export const Keyed = z.object({ id: Text, question_type: Text, ground_truth: Text, options: TextList });

export const keyOf = ({ id, question_type: task, ground_truth: truth, options }: z.output<typeof Keyed>): Key => ({
  id,
  task,
  truth,
  metric: NUMBER_TASKS.includes(task) ? 'relative' : 'exact',
  choices: withoutLetters(options),
});

function summarize(scored: readonly Scored[]): Scores {
  const tasks = scoresBy(
    scored,
    ({ task }) => (task.startsWith(DIRECTION) ? DIRECTION : task),
    (levels) => meanBy(levels, taskOf),
  );
  return { overall: mean(Object.values(tasks)), tasks };
}

const Asked = z.object({ dataset: Text, scene_name: Text, question: Text });

const common = {
  headings,
  summarize,
  extract: firstWord,
  Asked,
  ask({ dataset, scene_name: scene, question }: z.output<typeof Asked>, source: Source) {
    const stem = within(source, dataset, scene);
    const media = [`${stem}.mp4`, stem, `${stem}.webm`].find(existsSync) ?? `${stem}.mp4`;
    return { scene, text: question, media: [media] };
  },
};

export const vsiBench = defineBenchmark({
  ...common,
  name: 'vsi-bench',
  title: 'VSI-Bench',
  files: [['test.jsonl'], ['test_debiased.parquet', 'test_pruned.parquet'], ['test-00000-of-00001.parquet']],
  Keyed,
  key: keyOf,
});

export const vsiBenchDebiased = defineBenchmark({
  ...common,
  name: 'vsi-bench-debiased',
  title: 'VSI-Bench-Debiased',
  files: [['test.jsonl'], ['test_debiased.parquet']],
  Keyed: Keyed.extend({ pruned: Text.pipe(z.stringbool()) }),
  key: (row) => (row.pruned ? undefined : keyOf(row)),
});
