import * as z from 'zod';
import type { Scored } from '../benchmark';
import { mean, meanBy, scoresBy, subsetOf, taskOf } from './averages';
import { firstWord } from './extraction';
import { defineBenchmark, within } from './layout';
import { Paths, Text } from './row';
import { Keyed, keyOf, vsiBench } from './vsi-bench';

const SUBSETS = ['SI', 'MV'];
const subsetFor = (images: readonly string[]) => (images.length > 1 ? 'MV' : 'SI');

export const spBench = defineBenchmark({
  name: 'spbench',
  title: 'SPBench',
  headings: Object.fromEntries(
    SUBSETS.flatMap((subset) => [
      [subset, subset] as const,
      ...Object.entries(vsiBench.headings).map(([task, text]) => [`${subset}/${task}`, `${subset} ${text}`] as const),
    ]),
  ),
  files: [['SPBench-SI.parquet', 'SPBench-MV.parquet']],
  Keyed: Keyed.extend({ images: Paths }),
  Asked: z.object({ scene_name: Text, question: Text }),
  key: (row) => ({ ...keyOf(row), id: `${subsetFor(row.images)}/${row.id}`, subset: subsetFor(row.images) }),
  ask: ({ scene_name: scene, question, images }, source) => ({
    scene,
    text: question,
    media: images.map((image) => within(source, `SPBench-${subsetFor(images)}-images`, scene, image)),
  }),
  extract: firstWord,
  summarize(scored: readonly Scored[]) {
    const subsets = scoresBy(scored, subsetOf, (own) => meanBy(own, taskOf));
    const tasks = scoresBy(scored, (one) => `${subsetOf(one)}/${one.task}`);
    return { overall: mean(Object.values(subsets)), tasks: { ...subsets, ...tasks } };
  },
});
