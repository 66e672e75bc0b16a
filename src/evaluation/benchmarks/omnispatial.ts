import * as z from 'zod';
import { letter } from '../../text';
import { overRows } from './averages';
import { omniSpatialLetter } from './extraction';
import { defineBenchmark, within } from './layout';
import { Text, TextList } from './row';

export const omniSpatial = defineBenchmark({
  name: 'omnispatial',
  title: 'OmniSpatial',
  headings: {
    Dynamic_Reasoning: 'Dynamic',
    Spatial_Interaction: 'Interaction',
    Complex_Logic: 'Logic',
    Perspective_Taking: 'Perspective',
  },
  files: [['data.json']],
  Keyed: z.object({ id: Text, task_type: Text, answer: Text.pipe(z.string().regex(/^\d$/, 'it is no index')) }),
  Asked: z.object({ question: Text, options: TextList.pipe(z.array(z.string()).min(2)) }),
  // Its ids start again in each task.
  key: ({ id, task_type: task, answer }) => ({
    id: `${task}/${id}`,
    task,
    truth: letter(Number(answer)),
    metric: 'exact',
    choices: [],
  }),
  ask({ id, task_type: task, question, options }, source) {
    const image = id.split('_')[0] ?? id;
    const media = [within(source, task, `${image}.png`)];
    return { scene: `${task}/${image}`, text: question, choices: options, media };
  },
  extract: omniSpatialLetter,
  summarize: overRows,
});
