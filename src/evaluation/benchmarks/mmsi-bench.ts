import * as z from 'zod';
import { overRows } from './averages';
import { inlineChoices } from './choices';
import { mmsiLetter } from './extraction';
import { defineBenchmark } from './layout';
import { Embedded, Text } from './row';

const RELATIONS = ['Cam.–Cam.', 'Obj.–Obj.', 'Reg.–Reg.', 'Cam.–Obj.', 'Obj.–Reg.', 'Cam.–Reg.'];

export const mmsiBench = defineBenchmark({
  name: 'mmsi-bench',
  title: 'MMSI-Bench',
  headings: {
    ...Object.fromEntries(RELATIONS.map((pair) => [`Positional Relationship (${pair})`, pair])),
    'Attribute (Meas.)': 'Meas.',
    'Attribute (Appr.)': 'Appr.',
    'Motion (Cam.)': 'Cam. motion',
    'Motion (Obj.)': 'Obj. motion',
    MSR: 'Multi-step',
  },
  files: [['MMSI_Bench.parquet']],
  aliases: { index: 'id', category: 'question_type' },
  embedded: 'images',
  Keyed: z.object({ id: Text, question_type: Text, answer: Text }),
  Asked: z.object({ question: Text, images: Embedded }),
  key: ({ id, question_type: type, answer }) => ({
    id,
    // One task is spelled with either dash.
    task: type.replace('.-', '.–'),
    truth: answer,
    metric: 'exact',
    choices: [],
  }),
  ask: ({ id, question, answer, images }) => ({ scene: id, ...inlineChoices(question, answer), media: images }),
  extract: mmsiLetter,
  summarize: overRows,
});
