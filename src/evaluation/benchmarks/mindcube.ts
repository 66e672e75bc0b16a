import { posix } from 'node:path';
import * as z from 'zod';
import { overRows } from './averages';
import { inlineChoices } from './choices';
import { mindCubeLetter } from './extraction';
import { defineBenchmark, within } from './layout';
import { Paths, Text } from './row';

const SETTINGS = ['around', 'rotation', 'translation', 'among'];

export const mindCube = defineBenchmark({
  name: 'mindcube',
  title: 'MindCube',
  headings: { rotation: 'Rotation', among: 'Among', around: 'Around' },
  files: ['', 'raw/', 'data/raw/'].map((folder) => [`${folder}MindCube_tinybench.jsonl`]),
  Keyed: z.object({ id: Text, gt_answer: Text }),
  Asked: z.object({ question: Text, images: Paths }),
  key({ id, gt_answer: truth }) {
    const task = SETTINGS.find((setting) => id.toLowerCase().includes(setting)) ?? 'other';
    return task === 'translation' ? undefined : { id, task, truth, metric: 'exact', choices: [] };
  },
  ask: ({ question, gt_answer: truth, images }, source) => ({
    scene: posix.dirname(images[0] ?? ''),
    ...inlineChoices(question, truth),
    media: images.map((image) => within(source, image)),
  }),
  extract: mindCubeLetter,
  summarize: overRows,
});
