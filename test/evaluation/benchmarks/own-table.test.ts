import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findBenchmark } from '../../../src/evaluation/benchmarks/registry';
import { ROOT, scratch } from '../../support/environment';
import { lines } from '../made-up';

function read(content) {
  const file = join(scratch(), 'questions');
  writeFileSync(file, content);
  return findBenchmark('table').read(file, '/m');
}

const EXPECTED = [
  ['007', 'Near', 'Which is nearer, à la porte?', ['sofa, red', 'café table'], 'B', 'exact', ['/m/clips/café.mp4']],
  ['8', 'Far', 'How far; in metres?', [], '2.5', 'relative', ['/m/a.png', '/m/b.png']],
  ['9', 'Far', 'What is "this"?', [], null, 'exact', ['/m/a.png']],
];

const CSV = `id,media,question,choices,answer,task
007,clips/café.mp4,"Which is nearer, à la porte?","sofa, red|café table",B,Near
8,a.png|b.png,How far; in metres?,,2.5,Far
9,a.png,"What is ""this""?",,,Far
`;

const EXCEL = `sep=;
Questions, second round, with media;;;;;;
;;;;;;
 ID ;Task;QUESTION;A;B;Answer;Media
007;Near;Which is nearer, à la porte?;sofa, red;café table;Café Table;clips\\café.mp4

8;Far;"How far; in metres?";;;2,50;"a.png
b.png"
;;;;;;
9;FAR;"What is ""this""?";;;;a.png
`.replaceAll('\n', '\r\n');

const OBJECTS = EXPECTED.map(([id, Task, Question, choices, answer, , media]) => ({
  id: id === '007' ? id : Number(id),
  Task,
  Question,
  options: choices.map((text, index) => `${'AB'[index]}. ${text}`),
  answer: answer === 'B' ? '(b)' : answer && Number(answer),
  media: media.map((path) => path.slice(3)),
}));

test.each(
  Object.entries({
    CSV,
    'CSV with a byte-order mark': `\uFEFF${CSV}`,
    'CSV from pandas': CSV.replace('sofa, red|café table', "['sofa, red', 'café table']"),
    'CSV from a European Excel': Buffer.from(EXCEL, 'latin1'),
    'UTF-16 with tabs': Buffer.from(`\uFEFF${EXCEL.replace(/;(?! in)/g, '\t')}`, 'utf16le'),
    'JSON Lines': `\n${lines(OBJECTS)}\n`,
    JSON: JSON.stringify(OBJECTS, null, 2),
    Parquet: readFileSync(join(ROOT, 'test/fixtures/benchmarks/table.parquet')),
  }),
)('%s gives the same questions', async (_, content) => {
  const questions = await read(content);
  expect(questions.map((one) => [one.id, one.task, one.text, one.choices, one.truth, one.metric, one.media])).toEqual(
    EXPECTED,
  );
});

test('numbers are read as spreadsheets write them', async () => {
  const answers = ['1,234.5', '1.234,5', '1\u00a0234,5', "1'234.50", '1234,5', '1.2345E+3', '１２３４．５'];
  const questions = await read(`media;question;answer\n${answers.map((answer) => `a;b;${answer}`).join('\n')}`);
  expect(questions.map(({ truth }) => truth)).toEqual(answers.map(() => '1234.5'));
});

test('rows without ids are numbered, whatever lies between them', async () => {
  expect((await read('Title\nmedia,question\n\na,b\n,\nc,d')).map(({ id }) => id)).toEqual(['1', '2']);
});

test.each([
  ['media,answer\na,1', /has no column "question"/],
  ['media,question,Question\na,b,c', /two columns named "question"/],
  ['id,media,question\n1,a,b\n1,c,d', /row 3 repeats the id "1"/],
  ['media,question\na,left, or right?', /row 2 has more cells than the header/],
  ['media,question\na,"open\nb,c', /Quoted field unterminated/],
  ['media,question\n,b', /row 2: media: it names no file/],
  ['media,question,answer\na,b,"1,234"', /could be 1234 or 1.234/],
  ['media,question,answer\na,b,#DIV/0!', /row 2: the answer is #DIV\/0!/],
  ['media,question,choices,answer\na,b,x|y,C', /"C" is none of its choices/],
  ['media,question,choices\na,b,"x, y"', /has one choice/],
  ['{"media": "a", "question": "b"}\n{"media"', /:2 is not a JSON object/],
  ['PK\x03\x04\0\0', /is not a table/],
])('%j is refused', (content, message) => expect(read(content)).rejects.toThrow(message));
