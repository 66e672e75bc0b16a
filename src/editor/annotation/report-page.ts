// The label report as a page without a script. Its links are commands.
import { chartSvg, type Chart } from '../../evaluation/reports/chart';
import { numericColumns, spellCell, type Table } from '../../evaluation/reports/table';
import { element, escaped } from '../../svg';
import { htmlOf } from '../pages/html';

interface ReportPage {
  title: string;
  tables: Table[];
  chart: Chart | undefined;
  warnings: string[];
  links: { words: string; command: string; argument: object }[];
}

const text = (tag: string, words: string, attributes = {}) => element(tag, attributes, escaped(words));

function tableOf(table: Table) {
  const numeric = numericColumns(table);
  const row = (tag: string, cells: string[]) =>
    element(
      'tr',
      {},
      ...cells.map((cell, column) => text(tag, cell, { class: numeric[column] ? 'number' : undefined })),
    );
  const body = table.rows.map((cells) => row('td', cells.map(spellCell)));
  return element(
    'section',
    {},
    text('h2', table.title),
    body.length > 0
      ? element('table', {}, element('thead', {}, row('th', table.columns)), element('tbody', {}, ...body))
      : '',
    ...table.notes.map((note) => text('p', note, { class: 'quiet' })),
  );
}

export function reportHtml({ title, tables, chart, warnings, links }: ReportPage, styles: string, source: string) {
  const anchors = links.map(({ words, command, argument }) =>
    text('a', words, { href: `command:${command}?${encodeURIComponent(JSON.stringify([argument]))}` }),
  );
  const body = element(
    'main',
    { class: 'label-report', tabindex: 0 },
    text('h1', title),
    element('nav', { 'aria-label': 'Export' }, ...anchors),
    ...warnings.map((warning) => text('p', warning, { class: 'notice warning' })),
    chart ? chartSvg(chart) : '',
    ...tables.map(tableOf),
  );
  return htmlOf({ title, allowed: `style-src ${source}`, styles, body });
}
