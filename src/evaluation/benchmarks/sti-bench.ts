import { existsSync } from 'node:fs';
import * as z from 'zod';
import { overRows } from './averages';
import { stiLetter } from './extraction';
import { defineBenchmark, within } from './layout';
import { Text, TextList } from './row';

/** A map from letters, which may come as JSON text. */
const Candidates = z.preprocess(
  (cell) => {
    const map = z.record(z.string(), z.unknown()).safeParse(cell);
    if (map.success)
      return Object.keys(map.data)
        .sort()
        .flatMap((key) => map.data[key] ?? []);
    return cell;
  },
  TextList.pipe(z.array(z.string()).min(2)),
);

const JsonText = z.unknown().transform((cell): unknown => {
  try {
    return typeof cell === 'string' ? JSON.parse(cell) : cell;
  } catch {
    return cell;
  }
});

export const stiBench = defineBenchmark({
  name: 'sti-bench',
  title: 'STI-Bench',
  headings: {
    'Dimensional Measurement': 'Dim. meas.',
    'Spatial Relation': 'Spatial rel.',
    '3D Video Grounding': '3D ground.',
    'Displacement & Path Length': 'Disp. & path',
    'Speed & Acceleration': 'Speed & acc.',
    'Ego-Centric Orientation': 'Ego orient.',
    'Trajectory Description': 'Trajectory',
    'Pose Estimation': 'Pose est.',
  },
  files: [['qa.parquet']],
  idsRepeat: true,
  Keyed: z.object({ video: Text, id: Text, task: Text, answer: Text }),
  Asked: z.object({
    question: Text,
    candidates: JsonText.pipe(Candidates),
    time_start: Text,
    time_end: Text,
    prompt: Text.optional(),
  }),
  key: ({ video, id, task, answer }) => ({ id: `${video}#${id}`, task, truth: answer, metric: 'exact', choices: [] }),
  ask(row, source) {
    const places = [within(source, row.video), within(source, 'video', row.video)];
    return {
      scene: row.video,
      text: [`From ${row.time_start} s to ${row.time_end} s.`, row.prompt, row.question].filter(Boolean).join(' '),
      choices: row.candidates,
      media: [places.find(existsSync) ?? within(source, row.video)],
    };
  },
  extract: stiLetter,
  summarize: overRows,
});
