import * as z from 'zod';
import type { Scored } from '../benchmark';
import { mean, meanBy, scoresBy, subsetOf, taskOf } from './averages';
import { inlineChoices } from './choices';
import { statedChoice } from './extraction';
import { defineBenchmark } from './layout';
import { choicesIn, ChoiceColumns, Embedded, Text } from './row';

const dimensionOf = (source: string | undefined) => (source === 'Omni3D' ? '3D' : '2D');
const letterIn = (answer: string) => answer.replace(/[()]/g, '');
const COLUMNS = ['2D', '3D', 'Count', 'Relation', 'Depth', 'Distance', 'ADE20K', 'COCO'];

export const cvBench = defineBenchmark({
  name: 'cv-bench',
  title: 'CV-Bench',
  headings: Object.fromEntries(COLUMNS.map((name) => [name, name])),
  files: [['test.parquet'], ['test_2d.parquet', 'test_3d.parquet']],
  aliases: { index: 'idx', category: 'task' },
  embedded: 'image',
  Keyed: z.object({ idx: Text, task: Text, source: Text, answer: Text, ...ChoiceColumns.shape }),
  Asked: z.object({ prompt: Text, image: Embedded }),
  // Some copies count from 0 in both halves.
  key: (row) => ({
    id: `${dimensionOf(row.source)}/${row.idx}`,
    task: row.task,
    subset: row.source,
    truth: letterIn(row.answer),
    metric: 'exact',
    choices: choicesIn(row),
  }),
  ask: ({ idx, source, prompt, answer, image }) => ({
    scene: `${dimensionOf(source)}/${idx}`,
    text: inlineChoices(prompt, letterIn(answer)).text,
    media: image,
  }),
  extract: (reply, { choices }) => statedChoice(reply, choices),
  summarize(scored: readonly Scored[]) {
    const halves = scoresBy(
      scored,
      ({ subset }) => dimensionOf(subset),
      (own) => meanBy(own, subsetOf),
    );
    const sources = scoresBy(
      scored.filter(({ subset }) => dimensionOf(subset) === '2D'),
      subsetOf,
    );
    return { overall: mean(Object.values(halves)), tasks: { ...halves, ...scoresBy(scored, taskOf), ...sources } };
  },
});
