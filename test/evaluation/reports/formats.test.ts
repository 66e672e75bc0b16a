import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { chartSvg } from '../../../src/evaluation/reports/chart';
import { formatTables } from '../../../src/evaluation/reports/formats';

const HOSTILE = ['=1+1', ' @SUM(A1)', '[a](http://x) <b>|*\nc', '\\input{x} 5% $_&#^~', '\x1b[2J'];
const TABLE = {
  name: 'scores',
  title: 'A & B',
  columns: ['=Name', 'Score'],
  rows: [
    ['plain', { value: -1.234, digits: 2, signed: true, best: true, interval: [-2.06, 0.5] }],
    ['none', { value: -0.001, digits: 2, signed: true }],
    ...HOSTILE.map((text) => [text, null]),
  ],
  notes: ['95% of it.'],
  sources: ['Model: m\n\\evil.'],
};
const written = (format) => formatTables([TABLE], format);

test('CSV has numbers as numbers, and no formula', () => {
  const [head, first, ...rest] = Papa.parse(written('csv')).data;
  expect(head).toEqual(["'=Name", 'Score', 'Score low', 'Score high', 'Source']);
  expect(first).toEqual(['plain', '-1.23', '-2.06', '0.5', 'Model: m\n\\evil.']);
  expect(rest.slice(1, 4).map(([name]) => name)).toEqual(["'=1+1", "' @SUM(A1)", HOSTILE[2]]);
});

test('Markdown has no link, tag or extra cell', () => {
  expect(written('markdown')).toContain('| plain | **-1.23** [-2.1, +0.5] |\n| none | 0.00 |');
  expect(written('markdown')).toContain('| \\[a\\](http\\://x) \\<b\\>\\|\\* c | – |');
});

test('LaTeX has no macro or comment but its own', () => {
  const latex = written('latex');
  expect(latex).toContain('\\caption{A \\& B. 95\\% of it.}');
  expect(latex).toContain('plain & \\textbf{$-$1.23} \\\\');
  expect(latex).toContain('\\textbackslash{}input\\{x\\} 5\\% \\$\\_\\&\\#\\textasciicircum{}\\textasciitilde{} & --');
  expect(latex).toContain('% Model: m \\evil.\n');
});

test('text is aligned, and cannot command a terminal', () => {
  const lines = written('text').split('\n');
  expect(new Set([1, 2, 3, 4, 5].map((index) => lines[index].length)).size).toBe(1);
  expect(lines.join('')).not.toMatch(/\p{Cc}/u);
});

test('charts escape their text, and draw with no data', () => {
  const name = '"><script>&';
  const words = { title: name, x: name, y: name, digits: 0 };
  for (const chart of [
    { ...words, kind: 'plot', series: [{ name, points: [{ x: 1, y: 5, label: name }] }] },
    { ...words, kind: 'bars', categories: [name], series: [{ name, values: [{ value: 0 }] }] },
    { ...words, kind: 'plot', series: [] },
    { ...words, kind: 'bars', categories: [], series: [] },
  ]) {
    expect(chartSvg(chart, [name])).not.toMatch(/<script|NaN|Infinity|&(?!#\d+;)/);
  }
});
