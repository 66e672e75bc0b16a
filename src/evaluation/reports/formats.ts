// In every format text stays text: it never becomes a formula, a link, a macro or a terminal's command.
import Papa from 'papaparse';
import { sum } from '../../lists';
import { hasInterval, isQuantity, numericColumns, rounded, sourcesOf, spellCell, spellInterval } from './table';
import type { Cell, Table } from './table';

const TEXT_WIDTH = 122;

const oneLine = (text: string) => text.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, ' ');
const paragraphs = (blocks: readonly (readonly string[])[]) =>
  blocks.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n');
const isBest = (cell: Cell) => isQuantity(cell) && cell.best === true;

/** A terminal would wrap a wide table into a muddle. Its columns go on below, after those that name the rows. */
function panelsOf(widths: readonly number[], numeric: readonly boolean[]) {
  const names = [...widths.keys()].slice(0, numeric.lastIndexOf(false) + 1);
  const panels = [[...names]];
  for (let column = names.length; column < widths.length; column++) {
    const panel = panels.at(-1) ?? [];
    const width = sum([...panel, column].map((one) => (widths[one] ?? 0) + 2));
    if (width > TEXT_WIDTH && panel.length > names.length) panels.push([...names, column]);
    else panel.push(column);
  }
  return panels;
}

function text(tables: readonly Table[]) {
  const blocks = tables.flatMap((table) => {
    const body = table.rows.flatMap((row) => [
      row.map(spellCell),
      ...(row.some(hasInterval) ? [row.map(spellInterval)] : []),
    ]);
    const grid = [table.columns, ...body].map((row) => row.map(oneLine));
    const widths = table.columns.map((_, column) =>
      grid.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
    );
    const numeric = numericColumns(table);
    const parts = panelsOf(widths, numeric).flatMap((panel, index) => {
      const [head = '', ...rest] = grid.map((row) =>
        panel
          .map((column) => (row[column] ?? '')[numeric[column] ? 'padStart' : 'padEnd'](widths[column] ?? 0))
          .join('  '),
      );
      return [...(index > 0 ? [''] : []), head, '─'.repeat(head.length), ...rest].map((line) => line.trimEnd());
    });
    return [[oneLine(table.title), ...parts, ...table.notes.map(oneLine)]];
  });
  return paragraphs([...blocks, sourcesOf(tables).map(oneLine)]);
}

/** An interval's ends, and the sources, are columns of their own, so that each table loads as plain data. */
function csvOf({ columns, rows, sources = [] }: Table) {
  const ranged = columns.map((_, column) => rows.some((row) => hasInterval(row[column])));
  const source = sources.length > 0 ? [sources.join(' ')] : [];
  const fields = columns.flatMap((name, column) => (ranged[column] ? [name, `${name} low`, `${name} high`] : name));
  const data = rows.map((row) => [
    ...row.flatMap<string | number | null>((cell, column) => {
      const figures = isQuantity(cell)
        ? [cell.value, ...(cell.interval ?? [])].map((n) => rounded(n, cell.digits))
        : [];
      const value = isQuantity(cell) ? (figures[0] ?? null) : cell;
      return ranged[column] ? [value, figures[1] ?? null, figures[2] ?? null] : [value];
    }),
    ...source,
  ]);
  return Papa.unparse([[...fields, ...source.map(() => 'Source')], ...data], {
    escapeFormulae: /^\s*[=+\-@]|^[\t\r]/,
    newline: '\n',
  });
}

const inMarkdown = (words: string) => oneLine(words).replace(/[\\`*_[\]<>|&~$#@]|:(?=\/\/)|(?<=www)\./gi, '\\$&');

function markdown(tables: readonly Table[]) {
  const line = (cells: string[]) => `| ${cells.join(' | ')} |`;
  const cellOf = (cell: Cell) => {
    const value = inMarkdown(spellCell(cell));
    return `${isBest(cell) ? `**${value}**` : value} ${spellInterval(cell)}`.trim();
  };
  const list = (items: string[]) => items.map((item) => `- ${inMarkdown(item)}`);
  const blocks = tables.flatMap((table) => [
    [`### ${inMarkdown(table.title)}`],
    [
      line(table.columns.map(inMarkdown)),
      line(numericColumns(table).map((numeric) => (numeric ? '--:' : '---'))),
      ...table.rows.map((row) => line(row.map(cellOf))),
    ],
    list(table.notes),
  ]);
  const sources = list(sourcesOf(tables));
  return paragraphs([...blocks, sources.length > 0 ? ['### Sources', '', ...sources] : []]);
}

const LATEX: Record<string, string> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  // After a row's `\\`, these two would be read as its arguments.
  '[': '{[}',
  '*': '{*}',
  '–': '--',
  '--': '-{}-',
};
const inLatex = (words: string) =>
  oneLine(words).replace(/--|[\\~^<>|[*–&%$#_{}]/g, (sign) => LATEX[sign] ?? `\\${sign}`);

function latexOf(table: Table) {
  const line = (cells: string[]) => `    ${cells.join(' & ')} \\\\`;
  const cellOf = (cell: Cell) => {
    const value = isQuantity(cell) ? spellCell(cell).replace('-', '$-$') : inLatex(spellCell(cell));
    return isBest(cell) ? `\\textbf{${value}}` : value;
  };
  const intervalOf = (cell: Cell) =>
    hasInterval(cell) ? `{\\scriptsize ${spellInterval(cell).replaceAll('-', () => '$-$')}}` : '';
  const alignment = numericColumns(table).map((numeric) => (numeric ? 'r' : 'l'));
  return [
    '% Needs \\usepackage{booktabs,graphicx}.',
    ...(table.sources ?? []).map((source) => `% ${oneLine(source)}`),
    '\\begin{table*}',
    '  \\centering\\small',
    `  \\caption{${inLatex([`${table.title}.`, ...table.notes].join(' '))}}`,
    // Shrunk only if it would run off the page.
    '  \\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%',
    `  \\begin{tabular}{${alignment.join('')}}`,
    '    \\toprule',
    line(table.columns.map(inLatex)),
    '    \\midrule',
    ...table.rows.flatMap((row) => [
      line(row.map(cellOf)),
      ...(row.some(hasInterval) ? [line(row.map(intervalOf))] : []),
    ]),
    '    \\bottomrule',
    '  \\end{tabular}}',
    '\\end{table*}',
  ];
}

export const FORMATS = {
  text: { extension: 'txt', write: text },
  csv: { extension: 'csv', write: (tables: readonly Table[]) => tables.map(csvOf).join('\n\n') },
  markdown: { extension: 'md', write: markdown },
  latex: { extension: 'tex', write: (tables: readonly Table[]) => paragraphs(tables.map(latexOf)) },
  json: { extension: 'json', write: (tables: readonly Table[]) => JSON.stringify({ tables }, null, 2) },
};
export type Format = keyof typeof FORMATS;

/** With no line break at the end. */
export const formatTables = (tables: readonly Table[], format: Format) => FORMATS[format].write(tables);
