import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SAMPLE_VIDEO } from '../../support/paths';

export const questionIn = ({ prompt }) => /\(q(\d+)\)/.exec(prompt)?.[1];

export const rowsOf = (size, media = SAMPLE_VIDEO) =>
  Array.from({ length: size }, (_, id) => ({
    id: String(id),
    media,
    question: `Which appears first (q${id})?`,
    choices: 'table | lamp | stool',
    answer: 'C',
  }));

export const writeLines = (file, rows) => (
  writeFileSync(file, rows.map((row) => JSON.stringify(row)).join('\n')),
  file
);

export const linesIn = (folder) =>
  readFileSync(join(folder, 'results.jsonl'), 'utf8').split('\n').filter(Boolean).map(JSON.parse);
