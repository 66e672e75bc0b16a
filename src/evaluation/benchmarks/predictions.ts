// Scores what another tool saved: an lmms-eval samples log, or a benchmark's rows with a `prediction` column.
import * as z from 'zod';
import { inputError } from '../../errors';
import { scoreAnswer } from '../scoring';
import { repeatedId, type Key, type KnownBenchmark } from './layout';
import { columnName, parseRows, Text, type Row } from './row';
import { readRows } from './rows';

/** Where other tools put their own verdict on a row. */
const VERDICTS = ['accuracy', 'mra:.5:.95:.05', 'hit'];

const Logged = z.record(z.string(), z.unknown());
const Predicted = z.object({ prediction: z.union([z.string(), Text]).nullish() });

/** lmms-eval keeps the row under `doc` or under its metric's name, and the reply apart. */
function unwrapped(row: Row): Row {
  const replies = row.cells.get('filtered_resps');
  if (replies === undefined) return row;
  const docs = [...row.cells].filter(([name]) => name === 'doc' || /_(score|overall|accuracy)$/.test(name));
  const fields = docs.flatMap(([, doc]) => Object.entries(Logged.safeParse(doc).data ?? {}));
  const cells = new Map(fields.map(([name, value]) => [columnName(name), value]));
  return { ...row, cells: cells.set('prediction', [replies].flat(2)[0]) };
}

export interface Prediction extends Key {
  answer: string | null;
  score: number;
  /** The score that the file itself gives, if any. */
  recorded: number | undefined;
}

/** Those of the benchmark's questions that have a truth. */
export async function scorePredictions(benchmark: KnownBenchmark, files: readonly string[]) {
  const predictions = new Map<string, Prediction>();
  for (const file of files) {
    const rows = (await readRows(file, [...benchmark.columns, 'prediction', ...VERDICTS])).map(unwrapped);
    if (rows.length > 0 && !rows.some(({ cells }) => cells.has('prediction'))) {
      throw inputError(
        `${file} has no column "prediction".`,
        "Add one, or give an lmms-eval log or an evaluation's folder.",
      );
    }
    const keys = benchmark.keys(file, rows);
    for (const [index, { place, row }] of parseRows(file, rows, Predicted).entries()) {
      const key = keys[index];
      if (!key || key.truth === null) continue;
      if (predictions.has(key.id)) throw repeatedId(place, key.id);
      const answer = row.prediction ? benchmark.extract(row.prediction, key) : null;
      const [recorded] = VERDICTS.flatMap((name) => rows[index]?.cells.get(name) ?? []).map(Number);
      predictions.set(key.id, { ...key, answer, score: scoreAnswer(answer, key.truth, key.metric), recorded });
    }
  }
  if (predictions.size > 0) return [...predictions.values()];
  throw inputError(`No row of ${files.join(', ')} has an answer to score against.`, 'Add an "answer" column.');
}
